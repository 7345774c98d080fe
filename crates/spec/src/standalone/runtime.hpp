// An input validator that Whorl made from a spec. It needs GCC or Clang, and C++14.
// `--group NAME` also holds the input to what that group requires.

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <map>
#include <set>
#include <string>
#include <vector>

__extension__ typedef __int128 Int;
__extension__ typedef unsigned __int128 Natural;
using std::string;

struct Misfit {
    size_t offset;
    string reason;
};

// The input, and the place in it.

struct Place {
    size_t offset = 0, token_start = 0;
    bool in_line = false;
};
static string input;
static Place place;
// The values of the records that must differ from one another.
static string trail;
static int trail_users = 0;
static long empty_records = 0;

[[noreturn]] inline void reject(const string &reason) { throw Misfit{place.token_start, reason}; }
[[noreturn]] inline void expected(const string &what) { throw Misfit{place.offset, "expected " + what}; }
inline bool is_blank(char next) { return next == ' ' || next == '\t' || next == '\n' || next == '\f' || next == '\r'; }
inline bool comes(char next) { return place.offset < input.size() && input[place.offset] == next; }

inline string token(const char *rule, bool may_be_empty = false, bool holds_blanks = false) {
    if (place.in_line && !comes(' ')) expected(string("a blank and ") + rule);
    place.offset += place.in_line;
    place.token_start = place.offset;
    place.in_line = true;
    while (place.offset < input.size() && (!is_blank(input[place.offset]) || (holds_blanks && comes(' ')))) place.offset++;
    if (place.offset == place.token_start && !may_be_empty) expected(rule);
    return input.substr(place.token_start, place.offset - place.token_start);
}

inline void leave_trail(const string &value) {
    if (trail_users) trail += std::to_string(value.size()) + ':' + value;
}

inline void end_line() {
    place.in_line = false;
    if (!comes('\n')) expected("the end of the line");
    place.offset++;
    if (trail_users) trail += '\n';
}

inline bool at_line_end() {
    size_t next = place.offset;
    while (next < input.size() && input[next] != '\n' && is_blank(input[next])) next++;
    return next == input.size() || input[next] == '\n';
}

inline bool is_on_next_line(size_t from, size_t offset) {
    while (from < offset && is_blank(input[from])) from++;
    return from >= offset || !memchr(&input[from], '\n', offset - from);
}

inline void require_progress(size_t before) {
    if (place.offset == before && ++empty_records > 1000000) reject("nothing is repeated more than a million times");
}

// Exact arithmetic in 128 bits.

constexpr Int wide(uint64_t high, uint64_t low) { return Int(Natural(high) << 64 | low); }
[[noreturn]] inline void no_value() { reject("a rule overflows, divides by zero or has an index out of range"); }
inline Int add(Int a, Int b) { return __builtin_add_overflow(a, b, &a) ? no_value(), 0 : a; }
inline Int subtract(Int a, Int b) { return __builtin_sub_overflow(a, b, &a) ? no_value(), 0 : a; }
inline Int multiply(Int a, Int b) { return __builtin_mul_overflow(a, b, &a) ? no_value(), 0 : a; }
inline Int magnitude(Int a) { return a < 0 ? subtract(0, a) : a; }
inline Int least(Int a, Int b) { return a < b ? a : b; }
inline Int greatest(Int a, Int b) { return a < b ? b : a; }

// The remainder is never negative.
inline Int divide(Int a, Int b) {
    if (b == 0) no_value();
    if (b == -1) return subtract(0, a);
    return a % b >= 0 ? a / b : b > 0 ? a / b - 1 : a / b + 1;
}

inline Int rest(Int a, Int b) {
    divide(a, b);
    return a % b >= 0 ? a % b : b > 0 ? a % b + b : a % b - b;
}

inline Int power(Int base, Int exponent) {
    if (exponent < 0 || exponent > UINT32_MAX) no_value();
    if (base >= -1 && base <= 1 && exponent > 2) exponent = 2 - exponent % 2;
    Int result = 1;
    while (exponent--) result = multiply(result, base);
    return result;
}

// Miller and Rabin's test; these bases suffice below 2^64.
inline bool is_prime(Int number) {
    if (number < 2 || number > Int(UINT64_MAX)) return false;
    const Natural n = number;
    for (Natural base : {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37}) {
        if (n % base == 0) return n == base;
        Natural odd = n - 1, value = 1;
        while (odd % 2 == 0) odd /= 2;
        for (Natural bits = odd; bits; bits /= 2, base = base * base % n)
            if (bits % 2) value = value * base % n;
        bool passes = value == 1;
        for (; odd != n - 1 && !passes; odd *= 2, value = value * value % n) passes = value == n - 1;
        if (!passes) return false;
    }
    return true;
}

// Fields.

enum Order { ANY, RISING, FALLING };

// `sorted`, `descending` and `distinct`, of numbers or strings that come one at a time.
struct Series {
    typedef std::pair<Int, string> Value;
    Order order;
    bool distinct, has_last = false;
    Value last;
    std::set<Value> all;

    Series(Order order = ANY, bool distinct = false) : order(order), distinct(distinct) {}

    void add(const Value &value, const char *rule) {
        if (order == ANY && !distinct) return;
        bool is_out_of_order = has_last && ((order == RISING && value < last) || (order == FALLING && last < value));
        bool is_repeated = order == ANY ? !all.insert(value).second : distinct && has_last && value == last;
        if (is_out_of_order || is_repeated) reject(string("this value is out of order, or repeats an earlier one (") + rule + ")");
        last = value;
        has_last = true;
    }
};

struct Field {
    // A number, or the length of an array or a string.
    Int value = 0;
    Series series;

    void set(std::vector<Int> values) {
        elements = std::move(values);
        value = elements.size();
        counts.clear();
        has_sum = true;
        total = low = high = 0;
        for (Int element : elements) has_sum &= !__builtin_add_overflow(total, element, &total);
        if (value) low = *std::min_element(elements.begin(), elements.end());
        if (value) high = *std::max_element(elements.begin(), elements.end());
    }
    void set(const string &text, bool keeps_elements) {
        if (keeps_elements) set(std::vector<Int>((const uint8_t *)text.data(), (const uint8_t *)text.data() + text.size()));
        value = text.size();
    }
    Int sum() const { return has_sum ? total : (no_value(), 0); }
    Int least() const { return low; }
    Int greatest() const { return high; }
    Int at(Int index) const { return index >= 1 && index <= Int(elements.size()) ? elements[index - 1] : (no_value(), 0); }
    Int count(Int wanted) {
        if (counts.empty())
            for (Int element : elements) counts[element]++;
        return counts.count(wanted) ? counts[wanted] : 0;
    }

private:
    std::vector<Int> elements;
    std::map<Int, Int> counts;
    Int total = 0, low = 0, high = 0;
    bool has_sum = true;
};

// Those that `let` changes.
static std::vector<Field *> state;

// In units of 10^-decimals.
inline Int number(Int low, Int high, size_t decimals, bool allows_negative_zero, const char *rule) {
    const string text = token(rule);
    const bool is_negative = text[0] == '-';
    const size_t point = decimals ? std::min(text.find('.'), text.size()) : text.size();
    const size_t places = point < text.size() ? text.size() - point - 1 : 0, whole = point - is_negative;
    bool is_usual = whole > 0 && (whole == 1 || text[is_negative] != '0') && places <= decimals && (point == text.size() || places > 0);
    Int value = 0;
    for (size_t at = is_negative; is_usual && at < text.size() + decimals - places; at++) {
        const int digit = at < text.size() ? text[at] - '0' : 0;
        if (at == point && places > 0) continue;
        is_usual = digit >= 0 && digit <= 9 && !__builtin_mul_overflow(value, 10, &value) && !__builtin_add_overflow(value, is_negative ? -digit : digit, &value);
    }
    if (!is_usual || (is_negative && value == 0 && !allows_negative_zero)) reject(string("this is no number in its usual spelling (") + rule + ")");
    if (value < low || value > high) reject(text.substr(0, 40) + " is out of range (" + rule + ")");
    if (trail_users) leave_trail(string((const char *)&value, sizeof value));
    return value;
}

inline void require(bool holds, const char *rule) {
    if (!holds) reject(string("this breaks `") + rule + "`");
}

// An exception that has no value excepts nothing.
template <class Expression> bool differs(Int value, Expression excepted) {
    try {
        return value != excepted();
    } catch (const Misfit &) {
        return true;
    }
}

inline string text(const string &alphabet, Int low, Int high, const char *rule) {
    const string text = token(rule, low <= 0, alphabet.find(' ') != string::npos);
    require(text.find_first_not_of(alphabet) == string::npos && low <= Int(text.size()) && Int(text.size()) <= high, rule);
    leave_trail(text);
    return text;
}

inline size_t one_of(std::initializer_list<const char *> words, const char *rule) {
    const string text = token(rule);
    const size_t index = std::find(words.begin(), words.end(), text) - words.begin();
    require(index < words.size(), rule);
    leave_trail(text);
    return index;
}

// A regular expression as a table. A row has whether its state accepts, then a state for each class of bytes.
struct Automaton {
    std::vector<uint8_t> classes;
    size_t row;
    std::vector<uint16_t> table;
};

inline string matching(const Automaton &automaton, bool holds_blanks, const char *rule) {
    const string text = token(rule, automaton.table[0], holds_blanks);
    size_t current = 0;
    for (uint8_t next : text) current = automaton.table[current * automaton.row + 1 + automaton.classes[next]];
    require(automaton.table[current * automaton.row], rule);
    leave_trail(text);
    return text;
}

inline Int size(Int count) {
    if (count < 0 || count > Int(SIZE_MAX)) reject("a size is negative, or far too large");
    return count;
}

inline void grid(Int height, Int width, const string &alphabet, string once, const char *rule) {
    const size_t start = place.offset;
    const string allowed = alphabet + once;
    for (Int row = 0; row < height; row++) {
        for (char cell : text(allowed, width, width, rule)) {
            if (alphabet.find(cell) != string::npos) continue;
            require(once.find(cell) != string::npos, rule);
            once.erase(once.find(cell), 1);
        }
        end_line();
    }
    if (!once.empty()) throw Misfit{start, "the grid has no " + once.substr(0, 1) + " (" + rule + ")"};
}

// Lists.

template <class Read> void stated(Int count, Read read) {
    for (Int index = 0; index < count; index++) read(index);
}

// It ends with the line if it is within one, and else where a record goes wrong on its first line.
template <class Read> void unstated(Int fewest, Int most, bool is_inline, const char *rule, Read read) {
    Int count = 0;
    while (count < most && place.offset < input.size() && !(is_inline && (count > 0 || fewest <= 0) && at_line_end())) {
        const Place before = place;
        const size_t trail_size = trail.size();
        const int users = trail_users;
        std::vector<Int> values;
        for (Field *field : state) values.push_back(field->value);
        try {
            read(count);
            count++;
        } catch (const Misfit &misfit) {
            if (count < fewest || !is_on_next_line(before.offset, misfit.offset)) throw;
            place = before;
            trail.resize(trail_size);
            trail_users = users;
            for (size_t index = 0; index < state.size(); index++) state[index]->value = values[index];
            break;
        }
    }
    if (count < fewest) expected(string("more of `") + rule + "`");
}

struct DistinctRecords {
    std::set<string> seen;
    size_t start = 0;

    void begin() {
        if (trail_users++ == 0) trail.clear();
        start = trail.size();
    }
    bool is_new() {
        trail_users--;
        return seen.insert(trail.substr(start)).second;
    }
};

inline void require_of_record(bool holds, size_t start, const char *rule) {
    if (!holds) throw Misfit{start, string("what starts here breaks `") + rule + "`"};
}

inline bool is_balanced(const string &text) {
    const string opening = "([{<", closing = ")]}>";
    string awaited;
    for (char bracket : text) {
        if (opening.find(bracket) != string::npos) awaited.push_back(closing[opening.find(bracket)]);
        else if (awaited.empty() || awaited.back() != bracket) return false;
        else awaited.pop_back();
    }
    return awaited.empty();
}

struct Graph {
    bool loopless, no_repeats, connected, directed, acyclic, ordered, routed, is_path, is_star;
    Int first;
    // Only the nodes that occur, since there may be far more than edges.
    std::map<Int, size_t> indices = {};
    std::vector<size_t> leaders = {};
    std::set<std::pair<size_t, size_t>> edges = {};
    std::map<size_t, Int> degrees = {};
    Int joins = 0;

    bool takes(Int from_label, Int to_label) {
        if ((loopless && from_label == to_label) || (ordered && from_label > to_label)) return false;
        size_t from = index(from_label), to = index(to_label);
        if (!directed && from > to) std::swap(from, to);
        if ((no_repeats || acyclic || routed) && !edges.emplace(from, to).second && no_repeats) return false;
        const Int of_from = ++degrees[from], degree = std::max(of_from, ++degrees[to]);
        if ((is_path && degree > 2) || (is_star && degree <= joins)) return false;
        from = leader(from);
        to = leader(to);
        joins += from != to;
        leaders[from] = to;
        return from != to || directed || !acyclic;
    }

    bool is_complete(Int nodes) const {
        if (connected && joins + 1 < nodes) return false;
        if (routed && nodes > 1 && !reaches(first + nodes - 1)) return false;
        if (!directed || !acyclic) return true;
        std::vector<size_t> incoming(leaders.size()), free;
        for (const auto &edge : edges) incoming[edge.second]++;
        for (size_t node = 0; node < incoming.size(); node++)
            if (!incoming[node]) free.push_back(node);
        for (size_t done = 0; done < free.size(); done++) {
            const size_t node = free[done];
            for (auto edge = edges.lower_bound({node, 0}); edge != edges.end() && edge->first == node; ++edge)
                if (!--incoming[edge->second]) free.push_back(edge->second);
        }
        return free.size() == leaders.size();
    }

    bool reaches(Int last) const {
        if (!indices.count(first) || !indices.count(last)) return false;
        std::vector<std::vector<size_t>> successors(leaders.size());
        for (const auto &edge : edges) {
            successors[edge.first].push_back(edge.second);
            if (!directed) successors[edge.second].push_back(edge.first);
        }
        std::vector<size_t> open = {indices.at(first)};
        std::set<size_t> seen = {open[0]};
        for (size_t done = 0; done < open.size(); done++)
            for (size_t next : successors[open[done]])
                if (seen.insert(next).second) open.push_back(next);
        return seen.count(indices.at(last));
    }

    size_t index(Int label) {
        const auto entry = indices.emplace(label, leaders.size());
        if (entry.second) leaders.push_back(leaders.size());
        return entry.first->second;
    }
    size_t leader(size_t node) {
        while (leaders[node] != node) node = leaders[node] = leaders[leaders[node]];
        return node;
    }
};

// `groups` has the whole spec under the empty name.
inline bool is_valid(int argc, char **argv, const std::map<string, void (*)()> &groups) {
    char block[1 << 16];
    for (size_t length; (length = fread(block, 1, sizeof block, stdin));) input.append(block, length);
    std::vector<string> names = {""};
    for (int index = 1; index + 1 < argc; index++)
        if (!strcmp(argv[index], "--group") && groups.count(argv[index + 1])) names.push_back(argv[index + 1]);
    try {
        for (const string &name : names) {
            place = Place();
            empty_records = 0;
            groups.at(name)();
            if (place.offset < input.size()) expected("the end of the input");
        }
    } catch (const Misfit &misfit) {
        const long line = 1 + std::count(input.begin(), input.begin() + misfit.offset, '\n');
        fprintf(stderr, "line %ld: %s\n", line, misfit.reason.c_str());
        return false;
    }
    return true;
}
