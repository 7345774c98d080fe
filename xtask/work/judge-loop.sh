# The usual judging loop: FOLDER
for input in "$1"/*.in; do
    ./solution < "$input" > actual
    cmp actual "${input%.in}.out" || exit 1
done
