//! The steps set out for a terminal, or as a Markdown handout.

use std::{collections::BTreeSet, iter::zip};

use bp::{Parameter, Stop, Trained};
use forecast::Worked;
use report::{Cell, Table};
use words::{Language, counted, say};

use super::{
    Example,
    step::{Line, Step},
    working::{definition, listed, rounded},
};

/// Equations (1) to (8) of `docs/backpropagation.md`.
const EQUATIONS: [[&str; 2]; 8] = [
    ["Net input: Iⱼ = Σᵢ Wᵢⱼ Oᵢ + bⱼ", "净输入：Iⱼ = Σᵢ Wᵢⱼ Oᵢ + bⱼ"],
    ["Output: Oⱼ = f(Iⱼ)", "输出：Oⱼ = f(Iⱼ)"],
    ["Error: E = ½ Σₖ (dₖ − Oₖ)²", "误差：E = ½ Σₖ (dₖ − Oₖ)²"],
    ["Output delta: δₖ = −(dₖ − Oₖ) f′(Iₖ)", "输出层误差信号：δₖ = −(dₖ − Oₖ) f′(Iₖ)"],
    ["Hidden delta: δⱼ = f′(Iⱼ) Σₘ δₘ Wⱼₘ", "隐含层误差信号：δⱼ = f′(Iⱼ) Σₘ δₘ Wⱼₘ"],
    ["Gradient: ∂E/∂Wᵢⱼ = δⱼ Oᵢ, and a bias has the input 1", "梯度：∂E/∂Wᵢⱼ = δⱼ Oᵢ，偏置的输入为 1"],
    ["New weight: W + ΔW, where ΔW = −η ∂E/∂W", "新权值：W + ΔW，其中 ΔW = −η ∂E/∂W"],
    [
        "New weight: W + ΔW(t), where ΔW(t) = −η ∂E/∂W + α ΔW(t − 1)",
        "新权值：W + ΔW(t)，其中 ΔW(t) = −η ∂E/∂W + α ΔW(t − 1)",
    ],
];
const MOST_SAMPLES_SHOWN: usize = 32;

/// Each part after the introduction starts with an empty line.
pub(super) struct Page<'a> {
    example: &'a Example,
    language: Language,
    is_markdown: bool,
    digits: usize,
}

impl<'a> Page<'a> {
    pub(super) fn new(example: &'a Example, is_markdown: bool, digits: usize) -> Self {
        Self { example, language: example.language, is_markdown, digits }
    }

    pub(super) fn introduction(&self) -> String {
        let (job, language) = (&self.example.job, self.language);
        let architecture = job.start.architecture();
        let units = |first: usize, count: usize| match first + count - 1 {
            last if last == first => first.to_string(),
            last => say!(language, "{first} to {last}", "{first} 至 {last}"),
        };
        let [input, hidden, output, none] =
            language.pick(["input", "hidden", "output", "none"], ["输入层", "隐含层", "输出层", "无"]);
        let mut layers =
            Table::new(language.pick(["Layer", "Units", "Activation"], ["层", "节点", "激活函数"]));
        layers.push([input.into(), units(1, architecture.inputs).into(), none.into()]);
        let mut first = architecture.inputs + 1;
        for (position, layer) in architecture.layers().enumerate() {
            let name = if position < architecture.hidden.len() { hidden } else { output };
            let activation = report::value_label(&forecast::Setting::Activation(layer.activation), language);
            let activation = format!("{activation}: {}", definition(layer.activation, language));
            layers.push([name.into(), units(first, layer.units).into(), activation.into()]);
            first += layer.units;
        }
        let setting = |parameter| job.training.get(parameter).unwrap_or(0.0);
        let (rate, momentum) = (rounded(setting(Parameter::LearningRate)), setting(Parameter::Momentum));
        let momentum = Some(rounded(momentum)).filter(|_| momentum > 0.0);
        let momentum = momentum.map_or(String::new(), |alpha| {
            say!(language, " and the momentum α = {alpha}", "，动量因子 α = {alpha}")
        });
        let notation = say!(
            language,
            "The learning rate is η = {rate}{momentum}. Wi,j is the weight from unit i to unit j.\n\
             The bias b is added, so it is minus the threshold θ. d is a target.\n\
             \"By hand\" follows the equations; burn is given (1) to (3) and derives the rest.\n",
            "学习率 η = {rate}{momentum}。Wi,j 为节点 i 到节点 j 的权值。\n\
             偏置 b 取加号，即阈值 θ 的相反数。d 为期望输出。\n\
             “手算”一列按公式计算；burn 只知道式 (1) 至 (3)，其余由自动微分求得。\n"
        );
        let row = self.example.row.iter().map(|row| self.row(row));
        Vec::from_iter(
            [self.heading(1, &self.title()), self.table(&layers)].into_iter().chain(row).chain([notation]),
        )
        .join("\n")
    }

    /// Where the sample of a saved model comes from.
    fn row(&self, row: &Worked) -> String {
        let language = self.language;
        let mut table = Table::new(
            language
                .pick(["Input", "Value", "Scaled"], ["输入", "数值", "归一化后"])
                .into_iter()
                .take(3 - usize::from(row.has_pca)),
        );
        for ((name, value), scaled) in zip(&row.inputs, row.sample.inputs().iter().cycle()) {
            table.push([name.as_str().into(), Cell::Significant(*value), Cell::Significant(*scaled)]);
        }
        let pca = row.has_pca.then(|| {
            say!(
                language,
                "The network takes their scaled principal components.",
                "网络的输入是它们归一化后的主成分。"
            )
        });
        let target = match row.is_hybrid {
            true => say!(
                language,
                "Its target is what the linear part leaves, scaled.",
                "期望输出为线性部分的残差，已归一化。"
            ),
            false => say!(language, "Its target is scaled too.", "期望输出同样已归一化。"),
        };
        let update = say!(
            language,
            "The update shows one step of standard BP, and is not saved.",
            "权值更新只是演示一步标准 BP，不会改动模型。"
        );
        format!("{}\n{}\n", self.table(&table), language.paragraph(pca.into_iter().chain([target, update])))
    }

    /// What that sample's output stands for.
    pub(super) fn meaning(
        &self,
        Worked { forecast, combined, actual, dates: [_, date], .. }: &Worked,
    ) -> String {
        let language = self.language;
        let mut table = Table::new([
            language.pick("For", "日期").to_owned() + " " + &date.to_string(),
            language.pick("Value", "数值").into(),
        ]);
        let names = language.pick(
            ["This network, before the update", "The whole model", "Actual"],
            ["本网络（更新前）", "整个模型", "实际值"],
        );
        zip(names, [forecast, combined, actual])
            .for_each(|(name, &value)| table.push([name.into(), Cell::Fixed(value, self.digits)]));
        [
            String::new(),
            self.heading(2, language.pick("In the series' own units", "换算回序列的原始单位")),
            self.table(&table),
        ]
        .join("\n")
    }

    pub(super) fn step(&self, number: usize, step: &Step) -> String {
        let (language, sample, input, target) =
            (self.language, step.sample, listed(step.input), listed(step.target));
        let heading = say!(
            language,
            "Step {number}: sample {sample}, with O = ({input}) and d = ({target})",
            "第 {number} 步：样本 {sample}，O = ({input})，d = ({target})"
        );
        let mut parts = vec![String::new(), self.heading(2, &heading)];
        for (name, lines) in &step.stages {
            parts.extend([self.heading(3, name), self.equations(lines), self.lines(lines)]);
        }
        let count: usize = step.stages.iter().map(|(_, lines)| lines.len()).sum();
        parts.extend(match (step.agreement(), &step.failure) {
            (_, Some(_)) => None,
            (Some(gap), None) => Some(say!(
                language,
                "burn agrees on all {count} numbers; the largest gap is {gap:.1e}.",
                "全部 {count} 个数值都与 burn 一致，最大差异为 {gap:.1e}。"
            )),
            (None, None) => Some(say!(
                language,
                "The columns differ, but only because rounding is magnified here, as on a ReLU's kink.\n\
                 Away from that point the gradients agree.",
                "两列不同，只是因为舍入误差在此处被放大（如 ReLU 的折点）。\n离开该点，两者的梯度一致。"
            )),
        });
        parts.join("\n")
    }

    /// What the network has learnt by the end of training.
    pub(super) fn outcome(&self, trained: &Trained) -> String {
        let (language, samples, start) = (self.language, &self.example.samples, &self.example.job.start);
        let mut table = Table::new(language.pick(
            ["Inputs", "Target", "Output at the start", "Output at the end"],
            ["输入", "期望输出", "训练前的输出", "训练后的输出"],
        ));
        let targets = samples.targets().chunks(samples.output_count());
        for (input, target) in
            zip(samples.inputs().chunks(samples.input_count()), targets).take(MOST_SAMPLES_SHOWN)
        {
            let row = [input, target, &start.simulate(input), &trained.network.simulate(input)];
            table.push(row.map(|values| listed(values).into()));
        }
        let (error, all, epochs) = (rounded(trained.train_mse), samples.len(), trained.epochs);
        let remark = match trained.stop {
            Stop::Diverged => say!(
                language,
                "Training then diverged: use a smaller learning rate.",
                "随后训练发散，请降低学习率。"
            ),
            _ => say!(language, "The mean squared error is {error}.", "均方误差为 {error}。"),
        };
        let cut = (all > MOST_SAMPLES_SHOWN).then(|| {
            say!(
                language,
                "The first {MOST_SAMPLES_SHOWN} of {all} samples are shown.",
                "表中为 {all} 个样本的前 {MOST_SAMPLES_SHOWN} 个。"
            )
        });
        let heading =
            language.pick(format!("After {}", counted(epochs, "epoch")), format!("训练 {epochs} 轮之后"));
        [
            String::new(),
            self.heading(2, &heading),
            self.table(&table),
            language.paragraph([remark].into_iter().chain(cut)),
        ]
        .join("\n")
    }

    fn title(&self) -> String {
        let title = report::printable(&self.example.title);
        if self.is_markdown { report::markdown_text(&title) } else { title }
    }

    fn heading(&self, level: usize, text: &str) -> String {
        match (self.is_markdown, level) {
            (true, _) => format!("{} {text}\n", "#".repeat(level)),
            (false, 2) => format!("{text}\n{}\n", "=".repeat(text.chars().count())),
            (false, 1) => format!("{text}\n"),
            (false, _) => text.to_owned(),
        }
    }

    fn equations(&self, lines: &[Line]) -> String {
        let used: BTreeSet<usize> = lines.iter().map(|line| line.equation).collect();
        let bullet = if self.is_markdown { "-" } else { " " };
        let side = self.language.pick(0, 1);
        used.into_iter()
            .map(|number| format!("{bullet} ({number}) {}\n", EQUATIONS[number - 1][side]))
            .collect()
    }

    fn lines(&self, lines: &[Line]) -> String {
        let mut table =
            Table::new(self.language.pick(
                ["Eq.", "Value", "Working", "By hand", "burn"],
                ["公式", "符号", "算式", "手算", "burn"],
            ));
        for Line { equation, symbol, working, values } in lines {
            let texts = [format!("({equation})"), symbol.clone(), working.clone()].map(Cell::from);
            table.push(texts.into_iter().chain(values.map(|value| Cell::Fixed(value, self.digits))));
        }
        self.table(&table)
    }

    fn table(&self, table: &Table) -> String {
        if self.is_markdown { table.markdown() } else { table.plain() }
    }
}
