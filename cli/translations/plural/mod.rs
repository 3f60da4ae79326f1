//! Which plural forms a language needs, by CLDR or by a PO file's header.

mod formula;

use icu_locale_core::Locale;
pub use icu_plurals::PluralCategory as Category;
use icu_plurals::PluralRules;

use super::language;
use super::limits::MAX_PLURAL_FORMS;

/// Games count in whole numbers, so the forms for fractions and for round millions are not asked for.
const COUNTS: std::ops::RangeInclusive<u32> = 0..=220;

pub const CATEGORIES: [(Category, &str); 6] = [
    (Category::Zero, "zero"),
    (Category::One, "one"),
    (Category::Two, "two"),
    (Category::Few, "few"),
    (Category::Many, "many"),
    (Category::Other, "other"),
];

pub fn name(category: Category) -> &'static str {
    CATEGORIES.iter().find(|(known, _)| *known == category).map_or("other", |(_, name)| name)
}

/// Which counts a form is shown for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// One or two, so its words can stand for the number.
    Singular,
    /// 1, but also counts such as 21.
    OneAndMore,
    Plural,
}

#[derive(Clone, Debug)]
pub struct Form {
    pub reach: Reach,
    /// The first few counts that it is shown for.
    pub examples: Vec<u32>,
}

impl Form {
    fn of(counts: impl Iterator<Item = u32>) -> Self {
        let counts: Vec<u32> = counts.collect();
        let reach = match counts.len() {
            ..=2 => Reach::Singular,
            _ if counts.contains(&1) && !counts.contains(&5) => Reach::OneAndMore,
            _ => Reach::Plural,
        };
        Self { reach, examples: counts.into_iter().take(3).collect() }
    }

    /// "2, 3, 4…"
    pub fn counts(&self) -> String {
        let counts: Vec<_> = self.examples.iter().map(u32::to_string).collect();
        counts.join(", ") + if self.reach == Reach::Singular { "" } else { "…" }
    }
}

/// The CLDR categories that a language needs.
pub struct Categories(Vec<(Category, Form)>);

impl Categories {
    /// `None` for a language whose rules are not known.
    pub fn of(language: &str, ordinal: bool) -> Option<Self> {
        let locale: Locale = language::code(language).filter(|&code| code != "und")?.parse().ok()?;
        let build = if ordinal { PluralRules::try_new_ordinal } else { PluralRules::try_new_cardinal };
        let rules = build(locale.into()).ok()?;
        let form = |category| Form::of(COUNTS.filter(|&count| rules.category_for(count) == category));
        let forms = rules.categories().map(|category| (category, form(category)));
        Some(Self(forms.filter(|(_, form)| !form.examples.is_empty()).collect()))
    }

    pub fn get(&self, category: Category) -> Option<&Form> {
        self.iter().find(|(known, _)| *known == category).map(|(_, form)| form)
    }

    pub fn iter(&self) -> impl Iterator<Item = &(Category, Form)> {
        self.0.iter()
    }
}

/// The forms of a PO file, in the order of `msgstr[N]`, from the value of its `Plural-Forms` header.
pub fn from_header(header: &str) -> Result<Vec<Form>, String> {
    let field = |name: &str| {
        let mut fields = header.split(';').filter_map(|field| field.split_once('='));
        fields.find(|(key, _)| key.trim() == name).map(|(_, value)| value.trim()).ok_or(format!("it lacks `{name}=`"))
    };
    let count = field("nplurals")?.parse().ok().filter(|count| (1..=MAX_PLURAL_FORMS).contains(count));
    let count = count.ok_or(format!("`nplurals` is not a number from 1 to {MAX_PLURAL_FORMS}"))?;
    let formula = field("plural")?;
    let chosen: Option<Vec<u64>> = COUNTS.map(|n| formula::evaluate(formula, n.into())).collect();
    let chosen = chosen.ok_or("its formula cannot be worked out")?;
    if let Some(beyond) = chosen.iter().find(|&&form| form >= count as u64) {
        return Err(format!("its formula picks form {beyond}, but `nplurals` is {count}"));
    }
    Ok((0..count as u64).map(|form| Form::of(COUNTS.filter(|&n| chosen[n as usize] == form))).collect())
}

/// The `Plural-Forms` header for a new PO file.
pub fn header_for(language: &str) -> &'static str {
    let forms = Categories::of(language, false).map_or(2, |categories| categories.0.len());
    match language::code(language).unwrap_or_default() {
        _ if forms == 1 => "nplurals=1; plural=0;",
        "fr" | "pt" | "hi" | "fa" | "bn" | "am" | "hy" | "gu" | "kn" | "zu" => "nplurals=2; plural=n>1;",
        "is" | "mk" => "nplurals=2; plural=n%10!=1 || n%100==11;",
        "ru" | "uk" | "be" | "sr" | "hr" | "bs" => {
            "nplurals=3; plural=n%10==1 && n%100!=11 ? 0 : n%10>=2 && n%10<=4 && (n%100<12 || n%100>14) ? 1 : 2;"
        }
        "pl" => "nplurals=3; plural=n==1 ? 0 : n%10>=2 && n%10<=4 && (n%100<12 || n%100>14) ? 1 : 2;",
        "cs" | "sk" => "nplurals=3; plural=n==1 ? 0 : n>=2 && n<=4 ? 1 : 2;",
        "lt" => "nplurals=3; plural=n%10==0 || n%100>=11 && n%100<=19 ? 2 : n%10==1 ? 0 : 1;",
        "lv" => "nplurals=3; plural=n%10==0 || n%100>=11 && n%100<=19 ? 0 : n%10==1 ? 1 : 2;",
        "ro" => "nplurals=3; plural=n==1 ? 0 : n==0 || n%100>=1 && n%100<=19 ? 1 : 2;",
        "he" => "nplurals=3; plural=n==1 ? 0 : n==2 ? 1 : 2;",
        "sl" => "nplurals=4; plural=n%100==1 ? 0 : n%100==2 ? 1 : n%100==3 || n%100==4 ? 2 : 3;",
        "gd" => "nplurals=4; plural=n==1 || n==11 ? 0 : n==2 || n==12 ? 1 : n>2 && n<20 ? 2 : 3;",
        "ga" => "nplurals=5; plural=n==1 ? 0 : n==2 ? 1 : n>=3 && n<=6 ? 2 : n>=7 && n<=10 ? 3 : 4;",
        "mt" => {
            "nplurals=5; plural=n==1 ? 0 : n==2 ? 1 : n==0 || n%100>=3 && n%100<=10 ? 2 : \
             n%100>=11 && n%100<=19 ? 3 : 4;"
        }
        "cy" => "nplurals=6; plural=n<=3 ? n : n==6 ? 4 : 5;",
        "ar" => "nplurals=6; plural=n<=2 ? n : n%100>=3 && n%100<=10 ? 3 : n%100>=11 ? 4 : 5;",
        _ => "nplurals=2; plural=n!=1;",
    }
}
