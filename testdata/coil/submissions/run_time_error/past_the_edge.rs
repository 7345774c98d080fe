//! Looks two cells ahead without asking whether that cell is on the board.

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    for n in input.split_whitespace().skip(1).map(|n| n.parse::<isize>().unwrap()) {
        let mut board = vec![vec![' '; n as usize]; n as usize];
        let (mut row, mut column) = (0, 0);
        board[0][0] = '#';
        for (down, right) in [(0, 1), (1, 0), (0, -1), (-1, 0)].into_iter().cycle() {
            let start = (row, column);
            while (0..n).contains(&(row + down))
                && (0..n).contains(&(column + right))
                && board[(row + 2 * down) as usize][(column + 2 * right) as usize] == ' '
            {
                (row, column) = (row + down, column + right);
                board[row as usize][column as usize] = '#';
            }
            if (row, column) == start {
                break;
            }
        }
        for line in board {
            println!("{}", String::from_iter(line));
        }
    }
}
