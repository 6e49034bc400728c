//! Charts whose places are all percentages, so that they fit any width while their text keeps its size.

use crate::flows::overview::DayRow;

/// With more days, the dots would hide the line.
const MOST_DOTS: usize = 45;

struct Series {
    class: &'static str,
    name: &'static str,
    /// Of a dot. They differ, so that equal values hide neither.
    radius: u8,
    value: fn(&DayRow) -> f64,
}

const SERIES: [Series; 2] = [
    Series { class: "mu", name: "μ, violation types", radius: 5, value: |row| row.mu },
    Series { class: "nu", name: "ν, pairs of content and violation type", radius: 3, value: |row| row.nu },
];

/// `share` is from 0 to 1.
pub fn bar(share: f64) -> String {
    format!("<span class=\"bar\"><i style=\"width:{:.1}%\"></i></span>", 100.0 * share)
}

/// The days are in order, and there is at least one.
pub fn coverage(days: &[DayRow]) -> String {
    let (first, last) = (days[0].day, &days[days.len() - 1]);
    let span = f64::from(last.day.0 - first.0);
    let x = |row: &DayRow| if span == 0.0 { 50.0 } else { 100.0 * f64::from(row.day.0 - first.0) / span };
    let mut marks = Vec::new();
    for level in [0.0, 0.25, 0.5, 0.75, 1.0] {
        let y = 100.0 * (1.0 - level);
        marks.push(format!(r#"<line class="grid" x2="100%" y1="{y}%" y2="{y}%"/>"#));
        marks.push(format!(r#"<text x="-10" y="{y}%" dy="4" text-anchor="end">{level:.2}</text>"#));
    }
    let ends = if span == 0.0 { vec![(last, "middle")] } else { vec![(&days[0], "start"), (last, "end")] };
    for (row, anchor) in ends {
        marks.push(format!(r#"<text x="{}%" y="100%" dy="22" text-anchor="{anchor}">{}</text>"#, x(row), row.day));
    }
    let mut legend = String::new();
    for Series { class, name, radius, value } in SERIES {
        let y = |row: &DayRow| 100.0 * (1.0 - value(row));
        let points: Vec<String> = days.iter().map(|row| format!("{:.2},{:.2}", x(row), y(row))).collect();
        let line = format!(r#"<polyline class="{class}" points="{}"/>"#, points.join(" "));
        marks.push(format!(r#"<svg viewBox="0 0 100 100" preserveAspectRatio="none">{line}</svg>"#));
        for row in if days.len() <= MOST_DOTS { days } else { &days[days.len() - 1..] } {
            let (x, y, title) = (x(row), y(row), format!("{}: {name}: {:.2}", row.day, value(row)));
            let place = format!(r#"cx="{x:.2}%" cy="{y:.2}%" r="{radius}""#);
            marks.push(format!(r#"<circle class="{class}" {place}><title>{title}</title></circle>"#));
        }
        legend += &format!(r#"<span class="{class}"><i></i>{name}: {:.2}</span>"#, value(last));
    }
    format!(
        "<figure><figcaption>{legend}</figcaption>\n<div class=\"plot\">\
         <svg role=\"img\" aria-label=\"The share of production that each day's runs covered\">\n{}</svg></div></figure>",
        marks.join("\n")
    )
}
