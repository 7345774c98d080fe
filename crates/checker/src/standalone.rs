//! A comparison for judges that have no Whorl.

use crate::{Comparison, Mode};

const SOURCE: &str = include_str!("standalone.cpp");

impl Comparison {
    /// The flags with which the ICPC's default validator accepts the same outputs, if there are any.
    pub fn icpc_flags(&self) -> Option<Vec<String>> {
        if self.mode != Mode::Tokens || (self.tolerance.is_set() && !self.icpc) {
            return None;
        }

        let mut flags = Vec::new();
        if !self.ignore_case {
            flags.push("case_sensitive".to_owned());
        }
        if self.same_spacing {
            flags.push("space_change_sensitive".to_owned());
        }
        if let Some(error) = self.tolerance.absolute {
            flags.extend(["float_absolute_tolerance".to_owned(), format!("{error:e}")]);
        }
        if let Some(error) = self.tolerance.relative {
            flags.extend(["float_relative_tolerance".to_owned(), format!("{error:e}")]);
        }
        Some(flags)
    }

    /// The C++ source of a checker that accepts the same outputs, given an answer in UTF-8 with LF.
    /// It is called as an ICPC output validator, or else as testlib's checkers are.
    pub fn to_checker(&self, is_for_icpc: bool) -> String {
        let switches = [
            ("IS_FOR_ICPC", is_for_icpc),
            ("SAME_LINES", matches!(self.mode, Mode::Lines | Mode::Grid)),
            ("LAYOUT_IS_PRESENTATION", self.mode == Mode::Lines),
            ("SAME_SPACING", self.same_spacing || self.mode == Mode::Exact),
            ("IGNORES_CASE", self.ignore_case),
            ("HAS_TOLERANCE", self.tolerance.is_set()),
            ("TOLERANCE_COVERS_INTEGERS", self.icpc),
        ];
        let errors = [
            ("ABSOLUTE_ERROR", self.tolerance.absolute),
            ("RELATIVE_ERROR", self.tolerance.relative),
        ];

        let mut source = format!("// A checker that Whorl made for: {self}.\n\n");
        source.extend(switches.map(|(name, is_on)| format!("const bool {name} = {is_on};\n")));
        source.extend(errors.map(|(name, error)| {
            format!("const long double {name} = {:e}L;\n", error.unwrap_or(0.0))
        }));
        source + "\n" + SOURCE
    }
}
