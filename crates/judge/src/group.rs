//! Groups of tests. Every format's scoring is expressed as the ICPC default grader's.

/// Tests and further groups that are scored together.
#[derive(Debug, Clone, Default)]
pub struct Group {
    pub name: String,
    pub members: Vec<Member>,
    pub policy: Policy,
}

#[derive(Debug, Clone)]
pub enum Member {
    /// The test with this index in the suite.
    Test(usize),
    Group(Group),
}

/// How a group's grade follows from those of its members.
#[derive(Debug, Clone, Default)]
pub struct Policy {
    pub aggregate: Aggregate,
    pub verdict: VerdictRule,
    /// One accepted member makes the group accepted.
    pub accept_if_any: bool,
    /// Members after a rejected one do not count, and need not be run.
    pub stop_at_rejection: bool,
    /// The group does not count towards its parent's grade.
    pub ignored: bool,
    /// Groups that must be accepted in every test for this one to score.
    pub requires: Vec<String>,
    /// The best score, where the tests' points do not add up to it.
    pub maximum: Option<f64>,
    /// The score is scaled so that the best one is this.
    pub worth: Option<f64>,
    /// The least and the greatest score. An accepted group outside them is a fault of the jury.
    pub range: Option<(f64, f64)>,
    /// The best score is the least of the range.
    pub lower_is_better: bool,
    /// The score counts only if the group is accepted.
    pub rejection_voids_score: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Aggregate {
    #[default]
    Sum,
    Average,
    Min,
    Max,
    /// The best score if every test is accepted, and else 0.
    AllOrNothing,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum VerdictRule {
    /// The worst rejection: RTE, MLE, TLE, OLE, WA, PE.
    #[default]
    WorstError,
    FirstError,
    AlwaysAccept,
}

impl Group {
    pub fn new(name: impl Into<String>, members: Vec<Member>, policy: Policy) -> Self {
        Self { name: name.into(), members, policy }
    }

    /// The indices of all its tests, or only of those that count towards its grade.
    pub fn tests(&self, only_counted: bool) -> Vec<usize> {
        let of_member = |member: &Member| match member {
            Member::Test(index) => vec![*index],
            Member::Group(group) if only_counted && group.policy.ignored => Vec::new(),
            Member::Group(group) => group.tests(only_counted),
        };
        self.members.iter().flat_map(of_member).collect()
    }

    pub fn subgroups(&self) -> impl Iterator<Item = &Self> {
        self.members
            .iter()
            .filter_map(|member| if let Member::Group(group) = member { Some(group) } else { None })
    }

    /// The group of this name, which may be this one.
    pub fn find(&self, name: &str) -> Option<&Self> {
        if self.name == name {
            Some(self)
        } else {
            self.subgroups().find_map(|group| group.find(name))
        }
    }

    /// The groups that stop at a rejection, each as its own tests in order.
    pub(crate) fn runs_that_stop(&self) -> Vec<Vec<usize>> {
        let of_members = self.members.iter().filter_map(|member| {
            if let Member::Test(index) = member { Some(*index) } else { None }
        });
        let mut runs: Vec<_> = self.subgroups().flat_map(Self::runs_that_stop).collect();
        if self.policy.stop_at_rejection {
            runs.push(of_members.collect());
        }
        runs
    }

    /// The tests of every group that one within `group` requires.
    pub(crate) fn required_tests(&self, group: &Self) -> Vec<usize> {
        let required = group.policy.requires.iter().filter_map(|name| self.find(name));
        let of_inner = group.subgroups().flat_map(|inner| self.required_tests(inner));
        required.flat_map(|required| required.tests(false)).chain(of_inner).collect()
    }

    /// The groups that `group` requires, and those that they do.
    pub(crate) fn requirements<'a>(&'a self, group: &'a Self) -> Vec<&'a Self> {
        let mut found = vec![group];
        let mut next = 0;
        while let Some(current) = found.get(next).copied() {
            for required in current.policy.requires.iter().filter_map(|name| self.find(name)) {
                if found.iter().all(|known| known.name != required.name) {
                    found.push(required);
                }
            }
            next += 1;
        }
        found.split_off(1)
    }
}
