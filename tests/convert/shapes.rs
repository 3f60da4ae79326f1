//! Files with no layout, as people really save them.

use crate::{compact, convert, run_on};

const TABLE: &str = "id,name,speed,boss\nrat,\"Rat, giant\",1.5,false\nimp,Imp,2,true\n";
const RECORDS: &str = "# pests\nname: Rat\nhp: 3\ndrop: tail\ndrop: tooth\n\nname: Imp\nhp: 5\ndrop: horn\n";
const SECTIONS: &str = "; pests\n[rat]\nhp = 3\n\n[imp]\nhp = 5\nflies = TRUE\n";
const WALLS: &str = "# the cellar\n#####\n# . #\n#####\n";
const NUMBERS: &str = "1,2,3\n4,5,-6\n";
const SHAPES: [&str; 5] = [TABLE, RECORDS, SECTIONS, WALLS, NUMBERS];

#[test]
fn the_common_shapes_are_laid_out_for_people() {
    insta::assert_snapshot!(SHAPES.map(|text| convert(None, text).expect(0).stdout).concat());
}

#[test]
fn the_printed_layout_reads_the_file_the_same() {
    let layouts = SHAPES.map(|text| {
        let layout = run_on(text, &[], &["--print-layout"]).expect(0);
        assert_eq!(crate::convert_with(&layout.json(), text), convert(None, text));
        layout.stdout
    });
    insta::assert_snapshot!(layouts.concat());
}

#[test]
fn the_way_that_a_file_was_saved_changes_nothing() {
    for text in SHAPES {
        let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let resaved = [
            text.replace('\n', "\r\n"),
            text.replace('\n', "\r"),
            format!("\u{feff}{text}"),
            text.trim_end().to_owned(),
            format!("\n{}", text.replace('\n', "\n\n")),
        ];
        let clean = convert(None, text);
        for bytes in resaved.map(String::into_bytes).into_iter().chain([utf16]) {
            assert_eq!(convert(None, &bytes), clean, "{:?}", String::from_utf8_lossy(&bytes));
        }
    }
}

#[test]
fn a_spreadsheets_habits_change_nothing_with_or_without_a_layout() {
    let clean = convert(None, TABLE);
    let layout = run_on(TABLE, &[], &["--print-layout"]).json();
    for text in [
        "id;name;speed;boss\nrat;Rat, giant;1,5;FALSE\nimp;Imp;2;TRUE\n",
        "sep=;\nid;name;speed;boss\nrat;Rat, giant;1,5;false\nimp;Imp;2;true\n",
        "id\tname\tspeed\tboss\nrat\tRat, giant\t1.5\tfalse\nimp\tImp\t2\ttrue\n",
        ",,,,\nid,name,speed,boss,\nrat,\"Rat, giant\",1.5,false,\n,,,,\nimp,Imp,2,true,\n",
        "id, name, speed, boss\nrat, \"Rat, giant\", 1.5, false,\n# small\n\"imp\",\"Imp\",\"2\",\"true\"\n",
    ] {
        assert_eq!(convert(None, text), clean, "{text}");
        assert_eq!(crate::convert_with(&layout, text), clean, "{text}");
        let one_listed = serde_json::json!({"table": ",", "other": "keep", "columns": {"id": "text"}});
        assert_eq!(convert(Some(one_listed), text.replace("# small", "")), clean, "{text}");
    }
}

#[test]
fn a_type_is_settled_for_the_whole_column() {
    let text = "tile,colour,seed,huge,hex,rate,gap\n\
                005,666666.00,9223372036854775807,123456789012345678901,12e345,.5,\n\
                12,6666ff,-1234567890123456789,1,123456,2.50,7\n";
    assert_eq!(
        compact(convert(None, text)),
        concat!(
            r#"[{"tile":"005","colour":"666666.00","seed":9223372036854775807,"huge":"123456789012345678901","#,
            r#""hex":"12e345","rate":0.5,"gap":null},{"tile":"12","colour":"6666ff","seed":-1234567890123456789,"#,
            r#""huge":"1","hex":"123456","rate":2.50,"gap":7}]"#
        )
    );
}

#[test]
fn marks_that_are_data_stay_data() {
    for (text, json) in [
        ("glyph,name\n#,wall\n.,floor\n", r##"[{"glyph":"#","name":"wall"},{"glyph":".","name":"floor"}]"##),
        ("rgb,n\n# a note\n#ff0000,1\n", r##"[{"rgb":"#ff0000","n":1}]"##),
        ("a,b\n\"one\r\n\r\n# \"\"two\"\"\",1\n", r#"[{"a":"one\n\n# \"two\"","b":1}]"#),
        ("a|b\n\"|1\n\"|2\n", r#"[{"a":"\"","b":1},{"a":"\"","b":2}]"#),
        ("a=1\nb=2\n\nb=3\na=4\n", r#"[{"a":1,"b":2},{"b":3,"a":4}]"#),
        ("[a]\nhp =\u{a0}3 ; tested\n", r#"{"a":{"hp":3}}"#),
        ("name = \"A b \"\nhp = 3\n", r#"[{"name":"A b ","hp":3}]"#),
        ("a: \"Hi\"\nb: Room # 5\n", r#"[{"a":"\"Hi\"","b":"Room # 5"}]"#),
        ("#.# \n..# \n", r##"["#.#","..#"]"##),
        ("sep=;\n1;2,5\n;\n3;4\n", "[[1,2.5],[3,4]]"),
        ("$file,b\nx,1\n", r#"[{"$file":"x","b":1}]"#),
        ("top=1\n[a]\nurl=http://x?y=z\n", r#"{"top":1,"a":{"url":"http://x?y=z"}}"#),
        ("|..|\n    \n|..|\n", r#"["|..|","    ","|..|"]"#),
        ("name     hp\nGiant rat   3\n", r#"[{"name":"Giant rat","hp":3}]"#),
    ] {
        assert_eq!(compact(convert(None, text)), json);
    }
}

#[test]
fn what_is_faulty_or_ambiguous_is_named() {
    let texts: [&[u8]; 22] = [
        b"Bestiary v2\n\nid\thp\nrat\t3\n",
        b"Level one\n#####\n#...#\n#####\n",
        b"Bestiary,second,draft\nid,hp,mp\nrat,3,0\n",
        b"# id,kind\nrat,beast\nimp,fiend\n",
        b"name: Rat\nstats:\n  hp: 3\n",
        b"id;gold;speed\nrat;1.200;1,5\n",
        b"#REF!,2\n3,4\n5,6\n",
        b"Level 1\n1,2\n3,4\n",
        b"id,hp\nrat,3\nimp,4,5\nbat\nelf,6\n",
        b"id,hp,note\nrat,3,\nimp, elder,4,\n",
        b"My monsters,,\nid,hp,mp\nrat,3,0\n",
        b"Monsters\nname: Rat\nhp: 3\n",
        b"rat,3\nimp,5\n",
        b"id,hp,hp\nrat,3,4\n",
        b"id,hp\n\"rat,3\nimp,5\n",
        b"id,hp\nrat,3\n#imp,5\n",
        b"name: Rat\nhp: 3\n\nhp: 5\n",
        b"[rat]\nhp=3\n[imp]\nhp=4\n[rat]\nhp=5\n",
        b"####\n#..#\n#.#\n####\n",
        b"Fireball\n12\n3\n",
        b"id,name\n1,Caf\xe9\n",
        b"",
    ];
    insta::assert_snapshot!(texts.map(|text| convert(None, text).expect(1).transcript()).join("\n\n"));
}

#[test]
fn other_encodings_can_be_named() {
    let output = run_on(b"id,name\n1,Caf\xe9\n", &[], &["--encoding", "latin-1"]);
    assert_eq!(compact(output), r#"[{"id":1,"name":"Café"}]"#);
}
