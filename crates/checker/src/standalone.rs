//! A comparison for judges that have no Whorl.

use crate::{Comparison, Mode};

const SOURCE: &str = include_str!("standalone.cpp");

impl Comparison {
    /// The flags with which the ICPC's default validator accepts the same outputs, if there are any.
    pub fn icpc_flags(&self) -> Option<Vec<String>> {
        if self.mode != Mode::Tokens || (self.tolerance.is_set() && !self.icpc) {
            return None;
        }

        let switches =
            [("case_sensitive", !self.ignore_case), ("space_change_sensitive", self.same_spacing)];
        let mut flags = Vec::from_iter(
            switches.iter().filter(|(_, is_on)| *is_on).map(|(flag, _)| flag.to_string()),
        );
        let bounds = [("absolute", self.tolerance.absolute), ("relative", self.tolerance.relative)];
        for (kind, error) in bounds {
            flags.extend(
                error
                    .into_iter()
                    .flat_map(|error| [format!("float_{kind}_tolerance"), format!("{error:e}")]),
            );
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
