//! What trading on the forecasts would have earned.

use forecast::Date;
use skill::{Account, Trading, is_win};
use words::say;

use super::subject::over_dates;
use crate::block::{Block, Caption, Section};
use crate::plot::palette::{BLUE, GREY, VERMILION};
use crate::plot::{Layer, Shape, Stroke};
use crate::{Cell, Language, Study, Table, number};

pub(crate) fn section(study: &Study) -> Section<'_> {
    let language = study.language;
    let blocks = study.trading.iter().flat_map(|trading| {
        let paragraphs = [trading_verdict(trading, language), rule(trading, language)];
        paragraphs
            .map(|text| Some(Block::Paragraph(text)))
            .into_iter()
            .chain([curves(trading, language), table(trading, language)])
    });
    Section::new(say!(language, "Trading", "模拟交易"), blocks)
}

fn percent(share: f64) -> String {
    number::typeset(&number::percent(share))
}

fn cost(share: f64) -> String {
    number::percent_to(share, 3)
}

/// What it earned, and whether luck explains that.
pub fn trading_verdict(trading: &Trading<Date>, language: Language) -> String {
    let (own, market, paid) =
        (percent(trading.strategy.net_return), percent(trading.buy_and_hold.net_return), cost(trading.cost));
    let earned = match trading.is_panel {
        true => say!(
            language,
            "After costs of {paid}, the top fifth against the bottom fifth returned {own}",
            "扣除 {paid} 的交易成本后，多空组合的收益率为 {own}"
        ),
        false => say!(
            language,
            "After costs of {paid}, trading on the forecast returned {own}, and buy-and-hold {market}",
            "扣除 {paid} 的交易成本后，按预测交易的收益率为 {own}，买入并持有为 {market}"
        ),
    };
    let gains = trading.break_even_cost.is_some_and(|limit| limit > trading.cost);
    let outcome = match trading.p_value.map(number::p_equals) {
        None => say!(language, "the test period cannot tell whether that is luck", "无法判断这是否出于偶然"),
        Some(p) if trading.is_real() => {
            say!(language, "luck does not explain the gain ({p})", "超额收益显著（{p}）")
        }
        Some(p) if gains => {
            say!(language, "luck could explain the gain ({p})", "超额收益可能出于偶然（{p}）")
        }
        Some(p) if trading.is_panel => say!(language, "there is no gain ({p})", "没有超额收益（{p}）"),
        Some(p) => say!(
            language,
            "there is no gain over both that and cash ({p})",
            "未能同时胜过买入并持有和空仓（{p}）"
        ),
    };
    say!(language, "{earned}: {outcome}.", "{earned}：{outcome}。")
}

fn rule(trading: &Trading<Date>, language: Language) -> String {
    let positions = match trading.is_panel {
        true => say!(
            language,
            "On each date, the capital is held long in the fifth of the symbols with the highest forecast return, and as much short in the lowest fifth. \
             Dates with under half of the symbols are left out, and a halted symbol's return until it trades again counts on its last date before.",
            "每期等权买入预测收益率最高的五分之一标的，同时等额卖空最低的五分之一。\
             可交易标的不足一半的日期不计入；停牌标的至复牌的收益记在停牌之前。"
        ),
        false => say!(
            language,
            "The position is long when a rise is forecast one step ahead, and otherwise flat.",
            "一步预测为上涨时满仓持有，否则空仓。"
        ),
    };
    let timing = match trading.at_next_open {
        true => say!(language, "Positions change at the next open.", "仓位在下一期开盘时调整。"),
        false => say!(
            language,
            "The data has no opens, so positions change at the origin's close, the very price that the forecast rests on; a real order could not.",
            "数据没有开盘价，仓位按预测起点的收盘价调整；预测本身用到了这个价格，真实交易难以做到。"
        ),
    };
    let limit = match trading.break_even_cost.map(cost) {
        Some(limit) => {
            say!(language, "The gain vanishes at a cost of {limit}.", "交易成本达到 {limit} 时超额收益消失。")
        }
        None => say!(language, "There is no gain even without costs.", "即使不计成本也没有超额收益。"),
    };
    let ranks =
        trading.rank_correlation.zip(trading.p_value_rank_correlation).map(|(correlation, p_value)| {
            let (value, p) = (number::typeset(&number::fixed(correlation, 4)), number::p_equals(p_value));
            let sign = if is_win(Some(p_value)) {
                ""
            } else {
                language.pick(", not clearly above zero", "，未显著大于零")
            };
            say!(
                language,
                "The mean rank correlation of forecast and real returns is {value}{sign} ({p}).",
                "预测与实际收益率的秩相关系数（Rank IC）均值为 {value}{sign}（{p}）。"
            )
        });
    let left_out = say!(
        language,
        "Price limits, slippage, interest and the cost of borrowing are left out.",
        "未考虑涨跌停、滑点、利息和融券成本。"
    );
    language.paragraph([positions, timing, limit].into_iter().chain(ranks).chain([left_out]))
}

fn accounts(trading: &Trading<Date>, language: Language) -> [(&'static str, &Account); 2] {
    let names = match trading.is_panel {
        true => language.pick(
            ["Top against bottom fifth", "All symbols, equal shares"],
            ["多空组合", "全部标的等权持有"],
        ),
        false => language.pick(["Long or flat", "Buy and hold"], ["按预测交易", "买入并持有"]),
    };
    [(names[0], &trading.strategy), (names[1], &trading.buy_and_hold)]
}

fn curves(trading: &Trading<Date>, language: Language) -> Option<Block<'_>> {
    let line = |((name, account), (colour, stroke)): ((&str, &Account), _)| {
        Layer::new(
            name,
            colour,
            Shape::Line((0..).map(f64::from).zip(account.curve.iter().copied()).collect(), stroke),
        )
    };
    let dates = trading.periods.iter().map(|period| period.origin).collect();
    let chart = over_dates(dates, language.pick("Capital after costs", "扣除成本后的净值"), language)
        .with([Layer::new("", GREY, Shape::Level(1.0))])
        .with(
            accounts(trading, language)
                .into_iter()
                .zip([(BLUE, Stroke::Bold), (VERMILION, Stroke::Hair)])
                .map(line),
        );
    Caption::new("trading", say!(language, "Capital over the test period", "测试期的净值曲线")).chart(chart)
}

fn table(trading: &Trading<Date>, language: Language) -> Option<Block<'_>> {
    let mut table = Table::new(language.pick(
        [
            "Strategy",
            "Net return",
            "Sharpe ratio",
            "Largest drawdown",
            "Turnover",
            "Break-even cost",
            "Rank correlation",
            "p-value",
        ],
        ["策略", "净收益率", "夏普比率", "最大回撤", "每期换手率", "盈亏平衡成本", "秩相关系数", "p 值"],
    ));
    let tests = [
        trading.break_even_cost.map(Cell::FinePercent),
        trading.rank_correlation.map(|mean| Cell::Fixed(mean, 4)),
        trading.p_value.map(Cell::PValue),
    ];
    for ((name, account), tests) in accounts(trading, language).into_iter().zip([tests, Default::default()]) {
        let sharpe = account.sharpe_ratio.map(|ratio| Cell::Fixed(ratio, 2)).into();
        let own = [
            name.into(),
            Cell::Percent(account.net_return),
            sharpe,
            Cell::Percent(account.drawdown),
            Cell::Percent(account.turnover),
        ];
        table.push(own.into_iter().chain(tests.map(Cell::from)));
    }
    let sharpe = match trading.periods_a_year.map(|periods| number::significant(periods, 3)) {
        Some(periods) => say!(
            language,
            "The Sharpe ratio is for a year of {periods} rows, without interest.",
            "夏普比率按每年 {periods} 期年化，无风险利率取 0。"
        ),
        None => say!(
            language,
            "The Sharpe ratio is for one row, without interest.",
            "夏普比率为单期值，无风险利率取 0。"
        ),
    };
    let test = say!(
        language,
        "Turnover is the mean share of the capital traded in a row. The p-value is from one-sided t-tests of the net returns.",
        "p 值来自对净收益率的单侧 t 检验。"
    );
    Caption::new("trading", say!(language, "Trading in the test period", "测试期的交易结果"))
        .note(language.paragraph([sharpe, test]))
        .table(table)
}
