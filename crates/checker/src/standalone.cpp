#include <algorithm>
#include <cfloat>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <strings.h>

using std::string;

enum Verdict { ACCEPTED, WRONG_ANSWER, PRESENTATION_ERROR, FAULT };

// Each token with the whitespace before it. At the end the token is empty.
struct Reader {
    string text, gap = "", token = "";
    size_t offset = 0;
    long line = 1;

    void advance() {
        const char *blanks = " \t\n\v\f\r";
        const size_t start = std::min(text.find_first_not_of(blanks, offset), text.size());
        const size_t end = std::min(text.find_first_of(blanks, start), text.size());
        gap.assign(text, offset, start - offset);
        token.assign(text, start, end - start);
        line += std::count(gap.begin(), gap.end(), '\n');
        offset = end;
    }

    // Blanks at the ends of lines do not count.
    string layout() const { return string(std::count(gap.begin(), gap.end(), '\n'), '\n') + gap.substr(gap.rfind('\n') + 1); }

    string shown() const { return token.empty() ? "the end" : token.substr(0, 40); }
};

static bool read_all(FILE *file, string &text) {
    char block[1 << 16];
    for (size_t length; file && (length = fread(block, 1, sizeof block, file));) text.append(block, length);
    return file && !ferror(file);
}

// `nan`, `inf` and hexadecimals are no numbers.
static bool is_number(const string &token, long double &value) {
    char *end;
    value = strtold(token.c_str(), &end);
    return !token.empty() && token.find_first_not_of("0123456789+-.eE") == string::npos && !*end && std::isfinite(value);
}

static bool agree(const string &wanted, const string &got) {
    if (wanted == got) return true;
    if (IGNORES_CASE && wanted.size() == got.size() && !strcasecmp(wanted.c_str(), got.c_str())) return true;
    const bool are_integers = (wanted + got).find_first_of(".eE") == string::npos;
    long double left, right;
    if (!HAS_TOLERANCE || (are_integers && !TOLERANCE_COVERS_INTEGERS) || !is_number(wanted, left) || !is_number(got, right)) return false;
    // An error of just the tolerance passes, whichever way its binary form is rounded.
    const long double allowed = std::max(ABSOLUTE_ERROR, RELATIVE_ERROR * fabsl(left));
    return fabsl(left - right) <= allowed + (allowed > 0) * LDBL_EPSILON * (fabsl(left) + fabsl(right) + allowed);
}

static Verdict compare(Reader &answer, Reader &output, string &message) {
    Verdict verdict = ACCEPTED;
    do {
        answer.advance();
        output.advance();
        if (!agree(answer.token, output.token)) {
            message = "line " + std::to_string(output.line) + ": expected " + answer.shown() + ", found " + output.shown();
            return WRONG_ANSWER;
        }
        const bool has_other_layout = answer.gap != output.gap && (SAME_SPACING || (SAME_LINES && !answer.token.empty() && answer.layout() != output.layout()));
        if (has_other_layout && verdict == ACCEPTED) {
            message = "line " + std::to_string(output.line) + ": the blanks or the line breaks differ";
            verdict = LAYOUT_IS_PRESENTATION ? PRESENTATION_ERROR : WRONG_ANSWER;
        }
    } while (!answer.token.empty());
    return verdict;
}

int main(int argc, char **argv) {
    Reader answer, output;
    string message = "the answer or the output cannot be read";
    Verdict verdict = FAULT;
    if (argc >= 4 && read_all(fopen(argv[IS_FOR_ICPC ? 2 : 3], "rb"), answer.text) && read_all(IS_FOR_ICPC ? stdin : fopen(argv[2], "rb"), output.text)) {
        message = "";
        verdict = compare(answer, output, message);
    }
    if (!IS_FOR_ICPC || verdict == FAULT) {
        const char *starts[] = {"ok", "wrong answer", "wrong output format", "FAIL"};
        fprintf(stderr, "%s %s\n", starts[verdict], message.c_str());
        return verdict;
    }
    FILE *feedback = verdict == ACCEPTED ? nullptr : fopen((string(argv[3]) + "/judgemessage.txt").c_str(), "w");
    if (feedback) fprintf(feedback, "%s\n", message.c_str());
    return verdict == ACCEPTED ? 42 : 43;
}
