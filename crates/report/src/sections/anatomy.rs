//! One network of the saved model: its inputs' components, its diagram and its weights.

use bp::Layer;
use forecast::{Portrait, Setting};
use words::{count, say};

use super::subject::Subject;
use crate::block::{Block, Caption, Drawing};
use crate::plot::{Diagram, Tier};
use crate::{Cell, Language, Table, names};

/// So many units, or components, stand side by side in a table.
const COLUMNS: usize = 8;
/// A table of more weights would run to many pages.
const MOST_WEIGHTS: usize = 2_000;

fn component(at: usize) -> String {
    format!("PC{}", at + 1)
}

/// What the network itself takes in.
fn input_names(portrait: &Portrait) -> Vec<String> {
    match &portrait.pca {
        Some(pca) => (0..pca.loadings.len()).map(component).collect(),
        None => portrait.inputs.clone(),
    }
}

fn layer_name(at: usize, layers: usize, language: Language) -> String {
    match at + 1 {
        number if number == layers => say!(language, "Output layer", "输出层"),
        _ if layers == 2 => say!(language, "Hidden layer", "隐含层"),
        number => say!(language, "Hidden layer {number}", "隐含层 {number}"),
    }
}

/// Which network it is.
fn which(Subject { study, detail, language, .. }: Subject<'_>, portrait: &Portrait) -> String {
    let (all, config) = (count(portrait.networks), &study.design.grid().configs[detail.choice.best.config]);
    let target = names::value(&Setting::Target(config.features.target), language);
    let which = match portrait.networks {
        1 => say!(language, "The network in model.json.", "即 model.json 中的网络。"),
        _ => say!(
            language,
            "The first of the {all} networks in model.json.",
            "为 model.json 所存 {all} 个网络中的第一个。"
        ),
    };
    let units = say!(
        language,
        "Its inputs and outputs are scaled; y is the series' {target}.",
        "输入与输出均经过归一化；y 为序列的{target}。"
    );
    let hybrid = config
        .recipe
        .hybrid
        .then(|| say!(language, "A linear model's output is added to it.", "其输出还要加上线性模型的输出。"));
    language.paragraph([which, units].into_iter().chain(hybrid))
}

pub(super) fn diagram(subject: Subject<'_>) -> Option<Block<'_>> {
    let (language, portrait) = (subject.language, subject.portrait?);
    let layers = Vec::from_iter(portrait.network.architecture().layers());
    let tier = |(at, &Layer { units, activation, .. }): (usize, &Layer)| {
        let names =
            (1..=units).filter(|_| at + 1 == layers.len()).map(|step| format!("y(t+{step})")).collect();
        let activation = names::value(&Setting::Activation(activation), language);
        Tier {
            units,
            names,
            caption: [
                layer_name(at, layers.len(), language),
                say!(language, "{units}, {activation}", "{units} 个，{activation}"),
            ],
        }
    };
    let units = layers[0].inputs;
    let inputs = Tier {
        units,
        names: input_names(portrait),
        caption: [say!(language, "Input layer", "输入层"), say!(language, "{units}", "{units} 个")],
    };
    let tiers = Vec::from_iter([inputs].into_iter().chain(layers.iter().enumerate().map(tier)));
    let shape = Vec::from_iter(tiers.iter().map(|tier| tier.units.to_string())).join("-");
    let caption = Caption::new("network", say!(language, "The {shape} network", "{shape} 网络的结构"));
    Some(Block::Figure(caption.note(which(subject, portrait)), Drawing::Diagram(Diagram(tiers))))
}

pub(super) fn weights(subject: Subject<'_>) -> Option<Block<'_>> {
    let (language, portrait) = (subject.language, subject.portrait?);
    let (layers, weights) =
        (Vec::from_iter(portrait.network.architecture().layers()), portrait.network.weights());
    if weights.len() > MOST_WEIGHTS {
        let all = count(weights.len());
        return Some(Block::Paragraph(say!(
            language,
            "Its {all} weights are in model.json.",
            "它的 {all} 个权值见 model.json。"
        )));
    }
    let headings = language.pick(["Into", "From"], ["连接到", "来自"]).map(str::to_owned);
    let mut table = Table::new(headings.into_iter().chain((1..=COLUMNS).map(|unit| unit.to_string())));
    let mut sources = input_names(portrait);
    for (at, layer) in layers.iter().enumerate() {
        sources.push(say!(language, "Threshold θ", "阈值 θ"));
        for (block, units) in weights[layer.weights()].chunks(COLUMNS * layer.weights_per_unit()).enumerate()
        {
            let (first, units) = (COLUMNS * block + 1, units.chunks(layer.weights_per_unit()));
            let span = (layer.units > COLUMNS).then(|| format!(" ({first}–{})", first + units.len() - 1));
            let name = layer_name(at, layers.len(), language) + &span.unwrap_or_default();
            for (input, source) in sources.iter().enumerate() {
                // A threshold is subtracted, where a bias is added.
                let sign = if input == layer.inputs { -1.0 } else { 1.0 };
                let values = units.clone().map(|unit| Cell::Fixed(sign * unit[input], 4));
                table.push([name.as_str().into(), source.as_str().into()].into_iter().chain(values));
            }
        }
        sources = (1..=layer.units).map(|unit| say!(language, "Unit {unit}", "节点 {unit}")).collect();
    }
    let reading = say!(
        language,
        "A column is a unit, whose net input is Σ W x − θ. MATLAB's bias is −θ.",
        "每列对应一个节点，其净输入为 Σ W x − θ；MATLAB 中的偏置 b 等于 −θ。"
    );
    Caption::new("weights", say!(language, "Weights and thresholds", "网络的权值与阈值"))
        .note(language.paragraph([which(subject, portrait), reading]))
        .table(table)
}

pub(super) fn variances(subject: Subject<'_>) -> Option<Block<'_>> {
    let (language, pca) = (subject.language, subject.portrait?.pca.as_ref()?);
    let mut table = Table::new(language.pick(
        ["Component", "Eigenvalue", "Share of variance", "Cumulative", "Kept"],
        ["主成分", "特征值", "方差贡献率", "累计贡献率", "是否保留"],
    ));
    let (total, mut explained) = (pca.variances.iter().sum::<f64>(), 0.0);
    for (at, &variance) in pca.variances.iter().enumerate() {
        explained += variance;
        let kept =
            if at < pca.loadings.len() { language.pick("yes", "是") } else { language.pick("no", "否") };
        let shares = [variance, explained].map(|part| Cell::FinePercent(part / total));
        table.push(
            [component(at).into(), Cell::Fixed(variance, 4)].into_iter().chain(shares).chain([kept.into()]),
        );
    }
    let note = say!(
        language,
        "Of the correlation matrix of the best configuration's inputs, on the training rows.",
        "由最优配置的输入在训练集上的相关系数矩阵求得。"
    );
    Caption::new("pca", say!(language, "Variance of the principal components", "主成分的特征值与方差贡献率"))
        .note(language.paragraph([note, subject.last_fold()]))
        .table(table)
}

pub(super) fn loadings(subject: Subject<'_>) -> Option<Block<'_>> {
    let (language, portrait) = (subject.language, subject.portrait?);
    let all = &portrait.pca.as_ref()?.loadings;
    let shown = &all[..all.len().min(COLUMNS)];
    let mut table =
        Table::new([say!(language, "Input", "输入")].into_iter().chain((0..shown.len()).map(component)));
    for (at, name) in portrait.inputs.iter().enumerate() {
        table.push(
            [name.as_str().into()]
                .into_iter()
                .chain(shown.iter().map(|loadings| Cell::Fixed(loadings[at], 4))),
        );
    }
    let note = say!(
        language,
        "The unit eigenvectors: a component is the sum of the standardised inputs times its column.",
        "各列为单位特征向量：主成分等于标准化后的输入按该列加权求和。"
    );
    let rest = (shown.len() < all.len())
        .then(|| say!(language, "model.json has the later components.", "其余主成分见 model.json。"));
    Caption::new("pca_loadings", say!(language, "Loadings of the principal components", "主成分的载荷"))
        .note(language.paragraph([note].into_iter().chain(rest)))
        .table(table)
}
