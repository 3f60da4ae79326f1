//! Abilities that cost more than their owner can ever have.

use rustc_hash::FxHashSet;

use crate::Pack;
use crate::content::Content;
use crate::fault::{ContentPath, Fault};
use crate::ids::{Id, StatId};
use crate::pack::{Op, Role};

pub fn check(content: &Content, pack: &Pack) -> Vec<Fault> {
    let changed = pack.code.iter().filter_map(|op| match op {
        Op::Change(stat, by) if by.expr.constant().is_none_or(|by| by > 0.0) => Some(*stat),
        _ => None,
    });
    let by_status = pack.statuses.values().flat_map(|status| &status.stats).map(|&(stat, _)| stat);
    let changing: FxHashSet<_> = changed.chain(by_status).collect();
    let may_rise = |role: &Role, stat: StatId| {
        [stat, pack.rules.max_of(stat)].iter().any(|column| changing.contains(column))
            || role.rolls.iter().any(|roll| roll.0 == stat)
            || role.start.iter().any(|start| start.0 == stat)
    };

    // A unit that only serves as the start of others may be given its means there.
    let placed = pack.stages().flat_map(|(_, stage)| stage.placements.values()).map(|unit| unit.role);
    let waves = pack.levels.values().flat_map(|stage| &stage.level).flat_map(|level| &level.waves);
    let placed = placed.chain(waves.flat_map(|wave| wave.subwaves.iter().flatten()).map(|entrance| entrance.role));
    let fielded: FxHashSet<_> = placed.chain(pack.summons.values().map(|summon| summon.role)).collect();
    let extended = content.units.values().filter_map(|unit| pack.names.units.find(unit.extends.as_ref()?));
    let overridden = pack.roles.iter().filter(|(id, role)| role.kind != *id).map(|(_, role)| role.kind);
    let templates: FxHashSet<_> = extended.chain(overridden).filter(|role| !fielded.contains(role)).collect();

    let (mut faults, mut reported) = (Vec::new(), FxHashSet::default());
    for (_, role) in pack.roles.iter().filter(|(id, _)| !templates.contains(id)) {
        for &id in role.attack.iter().chain(&role.abilities) {
            let mut costs = pack.abilities[id].cost.iter();
            let Some(&(stat, cost)) =
                costs.find(|&&(stat, cost)| cost > role.stats[stat.index()].max(0) && !may_rise(role, stat))
            else {
                continue;
            };
            let has = role.stats[stat.index()];
            if reported.insert((role.kind, id, has)) {
                let (unit, ability, stat) =
                    (&pack.names.units[role.kind], &pack.names.abilities[id], &pack.names.stats[stat]);
                let message = format!("`{unit}` can never pay for `{ability}`: it has {has} {stat}, and needs {cost}");
                let price = ContentPath::of("abilities", ability).key("cost").key(stat);
                let fault = Fault::warning("unaffordable-ability", &role.path.key("stats").key(stat), message);
                faults.push(fault.related(&price, "the cost"));
            }
        }
    }
    faults
}
