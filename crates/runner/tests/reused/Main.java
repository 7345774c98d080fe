import java.io.*;
import java.util.*;

public class Main {
    static int runs = 5;
    static class Inner { static final List<Long> seen = new ArrayList<>(List.of(1L << 40)); }

    public static void main(String[] arguments) throws Exception {
        String what = arguments[0];
        InputStream input = what.equals("raw") ? new FileInputStream(FileDescriptor.in) : System.in;
        BufferedReader reader = new BufferedReader(new InputStreamReader(input));
        Inner.seen.add(2L);
        System.out.printf("%s %d %s %.1f é%n", reader.readLine(), ++runs, Inner.seen, 0.5);
        System.err.println("noise");
        PrintWriter buffered = new PrintWriter(System.out);
        buffered.print("buffered");
        switch (what) {
            case "seeded": System.out.println(new Random().nextLong()); break;
            case "thread": new Thread(null, () -> { pause(30); buffered.flush(); }, "deep", 1 << 26).start(); break;
            case "locale": Locale.setDefault(Locale.GERMANY); break;
            case "streams": reader.close(); buffered.close(); System.setOut(null); break;
            case "raw": new FileOutputStream(FileDescriptor.out).write('x'); break;
            case "exit": System.exit(0); break;
            case "finally": try { System.exit(0); } finally { buffered.flush(); } break;
            case "unflushed": System.out.write('x'); break;
            case "fail": throw new IllegalStateException();
            case "daemon": Thread idle = new Thread(() -> pause(5000)); idle.setDaemon(true); idle.start(); break;
            case "close": new FileOutputStream(FileDescriptor.out).close(); break;
            case "flood": for (int i = 0; i < 100; i++) System.out.print("x".repeat(1 << 20)); break;
            case "hang": pause(60_000); break;
        }
    }

    static void pause(long milliseconds) {
        try { Thread.sleep(milliseconds); } catch (InterruptedException stopped) {}
    }
}
