//! The series and its changes, described.

use skill::{Description, LJUNG_BOX_LAGS, TestResult};
use words::say;

use super::subject::Subject;
use crate::block::{Block, Caption};
use crate::{Cell, Table};

pub(super) fn table(Subject { study, detail, language, .. }: Subject<'_>) -> Option<Block<'_>> {
    let values = &detail.series.values;
    let (name, change): (_, fn(&[f64]) -> f64) = match values.iter().all(|&value| value > 0.0) {
        true => {
            (language.pick("Log return", "对数收益率"), |pair| libm::log(pair[1]) - libm::log(pair[0]))
        }
        false => (language.pick("First difference", "一阶差分"), |pair| pair[1] - pair[0]),
    };
    let both = [Description::of(values)?, Description::of(&Vec::from_iter(values.windows(2).map(change)))?];
    let mut table = Table::new([language.pick("Statistic", "统计量"), &study.column, name]);
    let mut push = |name: &str, cell: &dyn Fn(&Description) -> Option<Cell>| {
        let cells = both.each_ref().map(cell);
        if cells.iter().any(Option::is_some) {
            table.push([name.into()].into_iter().chain(cells.map(Cell::from)));
        }
    };
    push(language.pick("Observations", "观测数"), &|own| Some(own.count.into()));
    push(language.pick("Mean", "均值"), &|own| Some(Cell::Significant(own.mean)));
    push(language.pick("Standard deviation", "标准差"), &|own| {
        Some(Cell::Significant(own.standard_deviation))
    });
    push(language.pick("Minimum", "最小值"), &|own| Some(Cell::Significant(own.extent.0)));
    push(language.pick("Maximum", "最大值"), &|own| Some(Cell::Significant(own.extent.1)));
    push(language.pick("Skewness", "偏度"), &|own| Some(Cell::Fixed(own.skewness?, 3)));
    push(language.pick("Kurtosis", "峰度"), &|own| Some(Cell::Fixed(own.kurtosis?, 3)));
    type Test = fn(&Description) -> Option<TestResult>;
    let tests: [(String, Test); 3] = [
        ("Jarque-Bera".into(), |own| own.jarque_bera),
        (format!("Ljung-Box Q({LJUNG_BOX_LAGS})"), |own| own.ljung_box),
        ("ADF".into(), |own| Some(own.dickey_fuller?.test)),
    ];
    for (name, test) in tests {
        push(&name, &|own| Some(Cell::Fixed(test(own)?.statistic, 3)));
        push(&say!(language, "{name}, p-value", "{name} 的 p 值"), &|own| {
            Some(Cell::PValue(test(own)?.p_value))
        });
    }
    push(language.pick("ADF, lags", "ADF 滞后阶数"), &|own| Some(own.dickey_fuller?.lags.into()));
    Caption::new("statistics", say!(language, "Descriptive statistics of all rows", "全样本的描述性统计"))
        .note(say!(
            language,
            "A normal distribution has a kurtosis of 3. A small p-value says, in turn: not normal, autocorrelated, stationary. \
             The ADF regression has a constant, and its lags are chosen by AIC.",
            "正态分布的峰度为 3。p 值很小依次表示：不服从正态分布、存在自相关、序列平稳。ADF 检验含常数项，滞后阶数按 AIC 选取。"
        ))
        .table(table)
}
