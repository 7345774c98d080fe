#include <bits/stdc++.h>
using namespace std;

// The shortest way through a maze. Bug: where there is a way, it prints the Manhattan distance.
int main() {
    int h, w;
    string cells, row;
    for (cin >> h >> w; cin >> row;) cells += row + '#';
    int start = cells.find('S'), goal = cells.find('G'), stride = w + 1;
    vector<int> steps(cells.size(), -1), queue{start};
    steps[start] = 0;
    for (size_t done = 0; done < queue.size(); done++)
        for (int here = queue[done]; int next : {here - 1, here + 1, here - stride, here + stride})
            if (next >= 0 && next < h * stride && cells[next] != '#' && steps[next] < 0) steps[next] = steps[here] + 1, queue.push_back(next);
    int straight = abs(start / stride - goal / stride) + abs(start % stride - goal % stride);
    cout << (BUG && steps[goal] >= 0 ? straight : steps[goal]) << '\n';
}
