//! Cuts LLVM's output into loops, and each loop's part into the plans that were printed for it.
//!
//! ```text
//! LV: Checking a loop in 'f' from t.c:3:3                  starts a loop
//! VPlan for loop in 'f' after VPlanTransforms::optimize    says when the next plan was printed
//! VPlan 'Initial VPlan for VF={4},UF>=1' {                 starts a dump
//! }                                                        ends it
//! LV: Selecting VF: 4.                                     a decision, which is kept
//! ```

use alloc::string::String;
use alloc::vec::Vec;

use vplay_ir::{Arrange, HashSet, Span};

use crate::checks;
use crate::line::{Line, Shape, fits_a_plan, is_evident_recipe, trimmed_lines};

/// How the lines start in which LLVM says what becomes of a loop.
const DECISIONS: [&str; 7] = [
    "LV: Not vectorizing",
    "LV: Selecting VF",
    "LV: Vectorization is possible but not beneficial",
    "LV: Found a vectorizable loop",
    "LV: Interleave Count is",
    "LEV: Vectorizing epilogue loop",
    "Executing best plan",
];

/// The first thing that `-vplan-print-after-all` prints of each loop.
const FIRST_STEP: &str = "printAfterInitialConstruction";

/// What a text holds of LLVM's vectorizer.
#[derive(Debug, Default)]
pub struct Log {
    /// The loops, in order.
    pub loops: Vec<Loop>,
    /// Whether they come from CHECK lines, so that they are expected and may have gaps.
    pub is_test: bool,
    /// Whether the text has functions of its own beside them.
    pub has_code: bool,
}

/// What was printed about one loop.
#[derive(Debug, Default)]
pub struct Loop {
    /// Its function, if the text names that.
    pub function: Option<String>,
    /// Where LLVM says that it is, or in a test the prefixes of its CHECK lines. It may be empty.
    pub origin: String,
    /// The first line about it.
    pub span: Span,
    /// Its plans, in order.
    pub dumps: Vec<Dump>,
    /// The lines in which LLVM says what becomes of it.
    pub decisions: Vec<Line>,
}

/// One print of a plan.
#[derive(Debug)]
pub struct Dump {
    /// Such as `Initial VPlan for VF={4},UF>=1`; empty if that line was not pasted.
    pub title: String,
    /// When it was printed, if the log says.
    pub moment: Option<Moment>,
    /// Its lines, of which there is at least one.
    pub lines: Vec<Line>,
    /// Whether it has both its title and its closing brace.
    pub is_whole: bool,
}

/// When a plan was printed.
#[derive(Clone, Debug, PartialEq)]
pub enum Moment {
    /// Before this transform.
    Before(String),
    /// After this transform.
    After(String),
}

impl Log {
    /// The log in `text`, or else the plans that its CHECK lines expect. Any other text has no loops.
    pub fn read(text: &str) -> Log {
        // Most texts are programs, and a search is much quicker than a walk over their lines.
        let signs = ["vp<", "ir<%", "VPlan '", "<x1>", "Checking a loop in"];
        if !signs.iter().any(|sign| text.contains(sign)) {
            return Log::default();
        }
        let mut lines: Vec<Line> = Vec::new();
        for (line, span) in trimmed_lines(text) {
            // One blank line says as much as many.
            if !line.is_empty() || lines.last().is_some_and(|last| !last.text.is_empty()) {
                let text = line.into();
                lines.push(Line { text, span });
            }
        }
        let mut loops = Splitter::split(&lines, &[]);
        let is_test = loops.is_empty();
        if is_test {
            loops = expected_loops(text);
        }
        Log {
            loops,
            is_test,
            has_code: checks::has_code(text),
        }
    }

    /// The first plan, if there is any.
    pub fn first_dump(&self) -> Option<&Dump> {
        self.loops.iter().find_map(|found| found.dumps.first())
    }
}

impl Dump {
    /// Its first line.
    pub fn span(&self) -> Span {
        self.lines[0].span
    }

    /// The VFs in its title. A plan that is still being built has none.
    pub fn factors(&self) -> Vec<&str> {
        let Some((_, list)) = self.title.split_once("VF={") else {
            return Vec::new();
        };
        let list = list.split('}').next().unwrap_or_default();
        list.split(',').collect()
    }

    /// Whether this can be a later state of the plan in `earlier`. LLVM makes one plan for each range
    /// of VFs, and a plan's range only ever narrows.
    pub fn can_follow(&self, earlier: &Dump) -> bool {
        let before: HashSet<&str> = earlier.factors().into_iter().collect();
        let now = self.factors();
        before.is_empty() || !now.is_empty() && now.iter().all(|factor| before.contains(factor))
    }
}

/// The loops that have plans in the CHECK lines of `text`.
fn expected_loops(text: &str) -> Vec<Loop> {
    let mut loops = Vec::new();
    // Runs that share a prefix may expect the very same lines.
    let mut seen = HashSet::default();
    for run in checks::expected(text) {
        for mut found in Splitter::split(&run.lines, &run.functions) {
            let lines = found.dumps.iter().flat_map(|dump| &dump.lines);
            let places: Vec<u32> = lines.map(|line| line.span.start).collect();
            if !places.is_empty() && seen.insert(places) {
                found.origin = run.prefixes.clone();
                loops.push(found);
            }
        }
    }
    loops.arrange_by(|found| found.span.start);
    loops
}

/// A line between plans that says what the next ones are about.
enum Marker<'a> {
    /// `LV: Checking a loop in 'f' from t.c:3:3`
    Loop { function: &'a str, origin: &'a str },
    /// `VPlan for loop in 'f' after X`, or `VPlan after X`
    Banner {
        function: Option<&'a str>,
        moment: Option<Moment>,
    },
    /// `Running pass: LoopVectorizePass on f`, or a test's label `'f'`
    Function(&'a str),
}

impl Marker<'_> {
    fn of(line: &str) -> Option<Marker<'_>> {
        let message = line.strip_prefix("LV: ").unwrap_or(line);
        if let Some(rest) = message.strip_prefix("Checking a loop in ") {
            let (function, rest) = quoted(rest)?;
            let origin = rest.strip_prefix(" from ").unwrap_or_default();
            return Some(Marker::Loop { function, origin });
        }
        if let Some(rest) = line.strip_prefix("VPlan for loop in ") {
            let (function, rest) = quoted(rest)?;
            return Some(Marker::Banner {
                function: Some(function),
                moment: moment(rest),
            });
        }
        if let Some(moment) = line.strip_prefix("VPlan").and_then(moment) {
            return Some(Marker::Banner {
                function: None,
                moment: Some(moment),
            });
        }
        if let Some(rest) = line.strip_prefix("Running pass: LoopVectorizePass on ") {
            return rest.split(" (").next().map(Marker::Function);
        }
        match quoted(line) {
            Some((function, "")) if line.starts_with('\'') => Some(Marker::Function(function)),
            Some(_) | None => None,
        }
    }
}

/// What stands between the quotes that `text` starts with, and what follows them.
fn quoted(text: &str) -> Option<(&str, &str)> {
    let quote = text.chars().next().filter(|c| matches!(c, '\'' | '"'))?;
    text[1..].split_once(quote)
}

fn moment(text: &str) -> Option<Moment> {
    let name = |name: &str| name.trim_start_matches("VPlanTransforms::").into();
    if let Some(transform) = text.strip_prefix(" after ") {
        return Some(Moment::After(name(transform)));
    }
    let transform = text.strip_prefix(" before ")?;
    Some(Moment::Before(name(transform)))
}

#[derive(Default)]
struct Splitter<'a> {
    loops: Vec<Loop>,
    /// The function that the text has named last.
    function: Option<&'a str>,
    /// Whether the next plan belongs to the last of `loops`.
    continues: bool,
    /// What the last banner said about the next plan.
    moment: Option<Moment>,
}

impl<'a> Splitter<'a> {
    /// In a test, `bodies` has for each line the function in whose body it stands.
    fn split(lines: &'a [Line], bodies: &[Option<&'a str>]) -> Vec<Loop> {
        let mut splitter = Splitter::default();
        // Among whole plans, a recipe on its own is part of some message.
        let has_titles = lines.iter().any(|line| is_title(&line.text));
        let mut body = None;
        let mut at = 0;
        while let Some(line) = lines.get(at) {
            if let Some(&Some(function)) = bodies.get(at)
                && body.replace(function) != Some(function)
            {
                splitter.enter(function);
            }
            if let Some(marker) = Marker::of(&line.text) {
                splitter.mark(marker, line.span);
            } else if starts_plan(&lines[at..], has_titles) {
                at += splitter.take_dump(&lines[at..]);
                continue;
            } else if is_decision(&line.text)
                && let Some(current) = splitter.loops.last_mut()
            {
                current.decisions.push(line.clone());
            }
            at += 1;
        }
        splitter.loops
    }

    fn enter(&mut self, function: &'a str) {
        if self.function.replace(function) != Some(function) {
            self.continues = false;
        }
    }

    fn mark(&mut self, marker: Marker<'a>, span: Span) {
        match marker {
            Marker::Loop { function, origin } => {
                self.function = Some(function);
                self.start_loop(origin, span);
            }
            Marker::Banner { function, moment } => {
                if let Some(function) = function {
                    self.enter(function);
                }
                self.moment = moment;
            }
            Marker::Function(function) => self.enter(function),
        }
    }

    fn start_loop(&mut self, origin: &str, span: Span) {
        self.continues = true;
        self.loops.push(Loop {
            function: self.function.map(String::from),
            origin: origin.into(),
            span,
            ..Loop::default()
        });
    }

    /// Adds the plan that `lines` start with, and tells how many lines it has.
    fn take_dump(&mut self, lines: &[Line]) -> usize {
        let (length, is_closed) = extent(lines);
        let title = match Shape::of(&lines[0].text) {
            Shape::Title(title) => Some(title),
            _ => None,
        };
        let dump = Dump {
            title: title.unwrap_or_default().into(),
            moment: self.moment.take(),
            lines: lines[..length].into(),
            is_whole: title.is_some() && is_closed,
        };
        let earlier = self.loops.last().and_then(|current| current.dumps.last());
        if !self.continues || earlier.is_some_and(|earlier| is_another_loop(earlier, &dump)) {
            self.start_loop("", dump.span());
        }
        let current = self.loops.last_mut().expect("a loop has been started");
        current.dumps.push(dump);
        length
    }
}

/// Without `-debug-only` nothing announces the second loop of a function, but its planning starts over.
fn is_another_loop(earlier: &Dump, dump: &Dump) -> bool {
    let is_first_step = matches!(&dump.moment, Some(Moment::After(name)) if name == FIRST_STEP);
    let is_being_built = dump.title.starts_with("for UF");
    let was_unrolled = earlier.title.contains("UF={");
    is_first_step || is_being_built && was_unrolled
}

fn is_title(line: &str) -> bool {
    matches!(Shape::of(line), Shape::Title(_))
}

fn is_decision(line: &str) -> bool {
    DECISIONS.iter().any(|start| line.starts_with(start))
}

/// Whether `lines` start with a plan, or with a piece of one.
fn starts_plan(lines: &[Line], has_titles: bool) -> bool {
    let line = &lines[0].text;
    let next = lines.get(1).map_or("", |next| &next.text);
    match Shape::of(line) {
        Shape::Title(_) | Shape::Region { .. } => true,
        Shape::LiveIn => line.contains('<'),
        // C and IR have labels too.
        Shape::Label(name) => {
            let has_successors = matches!(Shape::of(next), Shape::Successors(_));
            name.starts_with("ir-bb<") || has_successors || is_evident_recipe(next)
        }
        Shape::Other => !has_titles && is_evident_recipe(line),
        Shape::Blank | Shape::Reference | Shape::Close | Shape::Successors(_) => false,
    }
}

/// How many of `lines` the plan at their start takes, and whether its closing brace is the last.
fn extent(lines: &[Line]) -> (usize, bool) {
    let has_title = is_title(&lines[0].text);
    let mut open_regions = 0_usize;
    // Where the plan ends if its closing brace never comes.
    let mut fitting = 1;
    let mut all_fit = true;
    for (at, line) in lines.iter().enumerate() {
        let text = line.text.as_str();
        let is_foreign = text.starts_with("LV: ") || text.starts_with("define ");
        if at > 0 && (is_foreign || is_title(text) || Marker::of(text).is_some()) {
            break;
        }
        all_fit &= fits_a_plan(text);
        if !all_fit && !has_title {
            break;
        }
        if all_fit && !text.is_empty() {
            fitting = at + 1;
        }
        let next = lines.get(at + 1).map(|next| Shape::of(&next.text));
        match Shape::of(text) {
            Shape::Region { .. } => open_regions += 1,
            Shape::Close if open_regions > 0 => open_regions -= 1,
            // A test may skip the line that opens a region, but only a region has successors.
            Shape::Close if matches!(next, Some(Shape::Successors(_))) => {}
            Shape::Close => return (at + 1, true),
            _ => {}
        }
    }
    (fitting, false)
}
