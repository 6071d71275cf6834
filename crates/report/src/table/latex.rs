//! Tables that need booktabs and no other package, and fit the page of a thesis.

use std::iter::zip;

use unicode_width::UnicodeWidthStr;

use super::{Column, Table, across};
use crate::number::typeset;
use crate::text::printable;

/// Type sizes, and how many characters of each fit on a line of 15 cm.
const SIZES: [(&str, usize); 3] = [("small", 78), ("footnotesize", 87), ("scriptsize", 102)];
/// The space between two columns, in characters.
const GUTTER: usize = 2;
/// Text is wrapped to no less than this many characters.
const NARROWEST: usize = 12;
/// A float cannot break across pages, so a table with more lines is continued in another.
const LINES_ON_A_PAGE: usize = 32;

impl Table {
    /// A `table` float with this caption and label.
    pub(crate) fn latex(&self, caption: &str, label: &str) -> String {
        let columns = self.columns();
        let (size, line, widths) = fit(&columns);
        let layout: String = columns.iter().map(side).collect();
        let headings: Vec<_> =
            zip(&columns, &widths).map(|(column, &width)| heading(column, width)).collect();
        let cells: Vec<Vec<String>> =
            zip(&columns, &widths).map(|(column, &width)| cells(column, width, line)).collect();

        let mut pages = vec![String::new()];
        let mut lines = 0;
        for row in 0..self.rows.len() {
            let heights =
                zip(&columns, &widths).map(|(column, &width)| lines_taken(&column.cells[row], width));
            let height = heights.max().unwrap_or(1);
            if lines > 0 && lines + height > LINES_ON_A_PAGE {
                pages.push(String::new());
                lines = 0;
            }
            lines += height;
            let last = pages.len() - 1;
            pages[last] += &format!("    {} \\\\\n", across(&cells, row, " & "));
        }

        let with = |gutter: usize| widths.iter().map(|width| width + gutter).sum::<usize>();
        let gap = [(2 * GUTTER, 7), (GUTTER, 4)].into_iter().find(|&(gutter, _)| with(gutter) <= line);
        let gap = gap.map_or(2, |(_, points)| points);
        let float = |(page, body): (usize, &String)| {
            let caption = match page {
                0 => format!(
                    "  \\caption{{{}}}\\label{{tab:{label}}}\n  \\smallskip\n",
                    breakable(caption, line / 2)
                ),
                _ => String::new(),
            };
            format!(
                "\\begin{{table}}[htbp]\n  \\centering\n{caption}  \\{size}\\setlength{{\\tabcolsep}}{{{gap}pt}}\n  \
                 \\begin{{tabular}}{{@{{}}{layout}@{{}}}}\n    \\toprule\n    {} \\\\\n    \\midrule\n\
                 {body}    \\bottomrule\n  \\end{{tabular}}\n\\end{{table}}\n",
                headings.join(" & ")
            )
        };
        let floats: Vec<String> = pages.iter().enumerate().map(float).collect();
        format!(
            "% \\usepackage{{booktabs}}; for Chinese, also ctex with xelatex\n{}",
            floats.join("\\clearpage\n")
        )
    }
}

/// The type size, its characters to a line, and the width of each column.
fn fit(columns: &[Column]) -> (&'static str, usize, Vec<usize>) {
    let mut widths: Vec<usize> = columns.iter().map(natural_width).collect();
    let total = |widths: &[usize]| widths.iter().sum::<usize>() + GUTTER * widths.len();
    // Wrapping long text reads better than small type, so it comes first.
    for ((size, line), narrowest) in zip(SIZES, [3 * NARROWEST, 2 * NARROWEST, NARROWEST]) {
        while total(&widths) > line {
            let text =
                zip(&mut widths, columns).filter(|(width, column)| !column.numeric && **width > narrowest);
            let Some((widest, _)) = text.max_by_key(|(width, _)| **width) else { break };
            *widest = (*widest - 1).min(line);
        }
        if total(&widths) <= line {
            return (size, line, widths);
        }
    }
    // Narrow gaps read better than tiny type.
    let (size, line) = SIZES[2];
    if total(&widths) - widths.len() <= line {
        (size, line, widths)
    } else {
        ("tiny", total(&widths), widths)
    }
}

/// The width of the cells, or of the heading's longest word.
fn natural_width(column: &Column) -> usize {
    let words = column.heading.split_inclusive([' ', '_']).map(|word| word.trim_end().width());
    // An `e` is set as "× 10".
    let cell = |text: &String| text.width() + if column.numeric && text.contains('e') { 4 } else { 0 };
    words.chain(column.cells.iter().map(cell)).fold(1, usize::max)
}

/// On the safe side, as wrapped lines are seldom full.
fn lines_taken(text: &str, width: usize) -> usize {
    if text.width() <= width { 1 } else { (2 * text.width()).div_ceil(width) }
}

fn side(column: &Column) -> char {
    if column.numeric { 'r' } else { 'l' }
}

/// The heading, stacked on several lines if it is wider than its column.
fn heading(column: &Column, width: usize) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in column.heading.split_inclusive([' ', '_']) {
        match lines.last_mut() {
            Some(line) if line.width() + word.trim_end().width() <= width.max(8) => line.push_str(word),
            _ => lines.push(word.to_owned()),
        }
    }
    let lines: Vec<String> = lines.iter().map(|line| escape(line.trim_end())).collect();
    let side = side(column);
    match lines.len() {
        ..=1 => lines.concat(),
        _ => format!("\\begin{{tabular}}[b]{{@{{}}{side}@{{}}}}{}\\end{{tabular}}", lines.join("\\\\")),
    }
}

fn cells(column: &Column, width: usize, line: usize) -> Vec<String> {
    let share = (width * 100 / line) as f64 / 100.0;
    let wraps = width < natural_width(column);
    let cell = |text: &String| match text {
        _ if column.numeric => number(text),
        _ if wraps => {
            format!("\\parbox[t]{{{share:.2}\\linewidth}}{{\\raggedright {}\\strut}}", breakable(text, width))
        }
        _ => escape(text),
    };
    column.cells.iter().map(cell).collect()
}

fn number(text: &str) -> String {
    let (digits, unit) = text.strip_suffix('%').map_or((text, ""), |digits| (digits, "\\%"));
    match digits.split_once('e') {
        Some((mantissa, exponent)) => format!("${mantissa} \\times 10^{{{exponent}}}${unit}"),
        None => escape(&typeset(text)),
    }
}

/// Escaped, with places to break any word that could be longer than a line of this width.
fn breakable(text: &str, width: usize) -> String {
    let word = |word: &str| {
        let characters: Vec<char> = word.chars().collect();
        let piece = if 4 * characters.len() < 3 * width { width } else { width / 3 };
        let pieces = characters.chunks(piece).map(|piece| escape(&piece.iter().collect::<String>()));
        pieces.collect::<Vec<_>>().join("\\penalty500{}")
    };
    text.split(' ').map(word).collect::<Vec<_>>().join(" ")
}

fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for c in printable(text).chars() {
        match c {
            '&' | '%' | '$' | '#' | '_' | '{' | '}' => escaped.extend(['\\', c]),
            // At the start of a row these would be read as arguments of the `\\` before them.
            '[' | '*' | '(' if escaped.is_empty() => escaped.extend(['{', c, '}']),
            '-' | '\'' if escaped.ends_with(c) => escaped.extend(['{', '}', c]),
            '\\' => escaped.push_str("\\textbackslash{}"),
            '~' => escaped.push_str("\\textasciitilde{}"),
            '^' => escaped.push_str("\\textasciicircum{}"),
            '`' => escaped.push_str("\\textasciigrave{}"),
            '"' => escaped.push_str("\\texttt{\\char34}"),
            '<' => escaped.push_str("\\textless{}"),
            '>' => escaped.push_str("\\textgreater{}"),
            '|' => escaped.push_str("\\textbar{}"),
            '²' => escaped.push_str("\\textsuperscript{2}"),
            '−' => escaped.push_str("$-$"),
            '–' => escaped.push_str("\\textendash{}"),
            _ => escaped.push(c),
        }
    }
    escaped
}
