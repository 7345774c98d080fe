import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** A program's classes. Each case loads them anew, and so has static fields of its own. */
final class WhorlClasses {
    /** The library's members, as `class.member`, that change nothing which a later case can see. */
    private static final Pattern HARMLESS = Pattern.compile(String.join("|",
            "java/lang/System\\.(in|out|err|setIn|setOut|setErr|exit|arraycopy|currentTimeMillis|nanoTime|gc"
                    + "|getProperty|getenv|getSecurityManager|lineSeparator|identityHashCode)",
            "java/lang/Class\\.(desiredAssertionStatus|getName|getSimpleName|getComponentType|isArray)",
            "java/lang/invoke/(LambdaMetafactory|StringConcatFactory)\\..*",
            "java/lang/reflect/Array\\..*",
            "java/util/Locale\\..*",
            "java/(lang|lang/runtime|io|math|text|time|util|util/(concurrent|concurrent/atomic|function|regex|stream)"
                    + "|nio|nio/charset|awt/geom)/(?!(System|Class|ClassLoader|Runtime|Process\\w*)\\.)"
                    + "[\\w$]+\\.(?!setDefault|deleteOnExit).*",
            "java/awt/(Point|Polygon|Rectangle)\\..*",
            "\\[.*"));
    /** Tags of the constant pool, and the size of each kind of entry; see the JVM specification, 4.4. */
    private static final int UTF8 = 1, LONG = 5, DOUBLE = 6, CLASS = 7, FIELD = 9, INTERFACE_METHOD = 11;
    private static final int[] ENTRY_BYTES = {0, 2, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};
    private static final int COUNT_OFFSET = 8;

    private final Map<String, byte[]> files = new HashMap<>();

    /** Throws if a class uses anything that may leave a trace in the JVM. */
    WhorlClasses(File folder) throws IOException {
        List<String> members = new ArrayList<>();
        read(folder, "", members);
        for (String member : members) {
            if (!files.containsKey(member.substring(0, member.indexOf('.'))) && !HARMLESS.matcher(member).matches()) {
                throw new IOException(member + " cannot be undone");
            }
        }
    }

    private void read(File folder, String prefix, List<String> members) throws IOException {
        for (File entry : folder.listFiles()) {
            if (entry.isDirectory()) {
                read(entry, prefix + entry.getName() + "/", members);
                continue;
            }
            byte[] file = new byte[(int) entry.length()];
            try (RandomAccessFile opened = new RandomAccessFile(entry, "r")) {
                opened.readFully(file);
            }
            files.put(prefix + entry.getName().replaceFirst("\\.class$", ""), withExitRedirected(file, members));
        }
    }

    ClassLoader newLoader() {
        return new ClassLoader(WhorlClasses.class.getClassLoader()) {
            @Override
            protected Class<?> findClass(String name) throws ClassNotFoundException {
                byte[] file = files.get(name.replace('.', '/'));
                if (file == null) throw new ClassNotFoundException(name);
                return defineClass(name, file, 0, file.length);
            }

            @Override
            protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                if (!files.containsKey(name.replace('.', '/'))) return getParent().loadClass(name);
                Class<?> loaded = findLoadedClass(name);
                return loaded != null ? loaded : findClass(name);
            }
        };
    }

    /** Makes `System.exit` the server's `exit`, and adds all that the class refers to to `members`. */
    private static byte[] withExitRedirected(byte[] file, List<String> members) throws IOException {
        ByteBuffer bytes = ByteBuffer.wrap(file);
        int count = bytes.getChar(COUNT_OFFSET), end = COUNT_OFFSET + 2;
        int[] entries = new int[count];
        for (int index = 1; index < count; index++) {
            int tag = file[end++];
            entries[index] = end;
            end += ENTRY_BYTES[tag] + (tag == UTF8 ? bytes.getChar(end) : 0);
            if (tag == LONG || tag == DOUBLE) index++;
        }
        for (int entry : entries) {
            if (entry == 0 || file[entry - 1] < FIELD || file[entry - 1] > INTERFACE_METHOD) continue;
            String member = nameOf(bytes, entries, entry) + "." + nameOf(bytes, entries, entry + 2);
            members.add(member);
            if (member.equals("java/lang/System.exit")) bytes.putChar(entry, (char) (count + 1));
        }
        bytes.putChar(COUNT_OFFSET, (char) (count + 2));
        ByteArrayOutputStream patched = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(patched);
        out.write(file, 0, end);
        out.writeByte(UTF8);
        out.writeUTF(WhorlServer.class.getName());
        out.writeByte(CLASS);
        out.writeShort(count);
        out.write(file, end, file.length - end);
        return patched.toByteArray();
    }

    /** Of the class or the member whose index stands at `offset`. */
    private static String nameOf(ByteBuffer bytes, int[] entries, int offset) {
        int text = entries[bytes.getChar(entries[bytes.getChar(offset)])];
        return new String(bytes.array(), text + 2, bytes.getChar(text), StandardCharsets.UTF_8);
    }
}
