//! Draws the whole picture on a canvas that fits the memory limit, and so holds only 7 levels.

const SIDE: usize = 3000;

fn draw(canvas: &mut [u8], pen: &mut (isize, isize), (down, right): (isize, isize), level: u32) {
    if level > 1 {
        let ahead = (down, right);
        for heading in [ahead, (-right, down), ahead, (right, -down), ahead] {
            draw(canvas, pen, heading, level - 1);
        }
        return;
    }
    for mark in [if down == 0 { b'-' } else { b'|' }, b'+'] {
        *pen = (pen.0 + down, pen.1 + right);
        canvas[pen.0 as usize * SIDE + pen.1 as usize] = mark;
    }
}

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<usize> = input.split_whitespace().map(|word| word.parse().unwrap()).collect();
    for (number, case) in (1..).zip(numbers[1..].chunks(3)) {
        let mut canvas = vec![b'.'; SIDE * SIDE];
        let corner = 3isize.pow(case[0] as u32 - 1) - 1;
        let mut pen = (corner, corner);
        for heading in [(0, 1), (1, 0), (0, -1), (-1, 0)] {
            draw(&mut canvas, &mut pen, heading, case[0] as u32);
        }
        println!("Case {number}:");
        for row in case[1]..case[1] + 10 {
            let cell =
                |column| if row.max(column) < SIDE { canvas[row * SIDE + column] } else { b'.' };
            println!("{}", (case[2]..case[2] + 10).map(cell).map(char::from).collect::<String>());
        }
    }
}
