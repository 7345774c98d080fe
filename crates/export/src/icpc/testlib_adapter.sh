# Lets programs that are written for testlib serve as an ICPC output validator.

input=$1 answer=$2 feedback=$3
shift 3
full_marks=1 points= shares=
while :; do
    case $1 in
        full_marks) full_marks=$2 ;;
        points) points=$2 ;;
        shares) shares=$2 ;;
        *) break ;;
    esac
    shift 2
done
output=$feedback/output.tmp
message=$feedback/judgemessage.txt
share=1

finish() {
    rm -f "$output"
    exit "$1"
}

# Returns only if the program has accepted the output, or has given it points.
decide() {
    grep -q 'partially correct (' "$message" && finish 43
    [ "$1" -ne 0 ] && grep -q '^Traceback (most recent call last)' "$message" && finish 1
    case $1 in
        0) return ;;
        1 | 2 | 4 | 8) finish 43 ;;
        7) ;;
        *) finish 1 ;;
    esac
    share=$(LC_ALL=C awk -v full="$full_marks" '
        { for (i = 1; i < NF; i++) if ($i ~ /points$/ && $(i + 1) ~ /^[0-9.]+$/ && !(found == NR)) { given = $(i + 1) + 0; found = NR } }
        END {
            slack = 1e-6 * (full > 1 ? full : 1)
            if (!found || (full > 0 && given > full + slack)) exit 1
            printf "%.12g\n", given <= 0 ? 0 : (given >= full - slack ? 1 : given / full)
        }' "$message") || finish 1
    [ "$share" = 0 ] && finish 43
    [ "$share" != 1 ] && [ -z "$points$shares" ] && finish 43
    return 0
}

if $has_interactor; then
    # A solution that has ended must not take the interactor with it.
    trap '' PIPE
    : > "$output"
    interactor "$input" "$output" "$answer" 2> "$message"
    decide $?
else
    cat > "$output"
fi
if $has_checker; then
    checker "$input" "$output" "$answer" "$@" < /dev/null > "$message" 2>&1
    decide $?
fi
[ -n "$points" ] && LC_ALL=C awk "BEGIN { printf \"%.12g\\n\", $share * $points }" > "$feedback/score.txt"
[ -n "$shares" ] && echo "$share" > "$feedback/score_multiplier.txt"
finish 42
