# The usual stress loop: CASES GENERATOR SOLUTION BRUTE [INTERPRETER]
for ((seed = 1; seed <= $1; seed++)); do
    ${5:+"$5"} "$2" "$seed" > in
    ${5:+"$5"} "$3" < in > actual
    ${5:+"$5"} "$4" < in > expected
    diff actual expected || exit 1
done
