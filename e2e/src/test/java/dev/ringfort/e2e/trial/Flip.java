package dev.ringfort.e2e.trial;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;

/**
 * One byte to damage.
 *
 * @param kind names the case
 * @param mask the bits to invert
 */
record Flip(String kind, Path file, long offset, int mask) {
    private static final int LOG_HEADER_BYTES = 24;
    private static final int FOOTER_BYTES = 20;
    private static final int BYTES_NEAR_THE_END = 64;

    /**
     * A flip for each kind of file in a data folder, and for each part of the large ones.
     *
     * @param earlier the value of a write that is only in the log, with others after it
     * @param last the value of the last write
     */
    static List<Flip> ofEachKind(Path data, ByteBuffer earlier, ByteBuffer last, SplittableRandom random)
            throws IOException {
        List<Flip> flips = new ArrayList<>();
        Flip inLog = inLoggedValue("log-write", data, earlier, random);
        flips.add(inLog);
        flips.add(inLoggedValue("log-last-write", data, last, random));
        flips.add(within("log-header", inLog.file(), 0, LOG_HEADER_BYTES, random));
        flips.add(inSsTableData("sstable-data", data, random));
        Path table = anySsTable(data, random);
        long footer = Files.size(table) - FOOTER_BYTES;
        flips.add(within("sstable-near-end", table, footer - BYTES_NEAR_THE_END, footer, random));
        flips.add(within("sstable-last-bytes", table, footer, Files.size(table), random));
        for (var kind : smallFiles(data).entrySet()) {
            Path file = kind.getValue().get(random.nextInt(kind.getValue().size()));
            flips.add(within(kind.getKey(), file, 0, Files.size(file), random));
        }
        return flips;
    }

    static Flip inSsTableData(String kind, Path data, SplittableRandom random) throws IOException {
        Path table = anySsTable(data, random);
        return within(kind, table, 0, Files.size(table) / 2, random);
    }

    /** In place, so that a process that has the file open sees it. */
    void apply() throws IOException {
        try (var bytes = new RandomAccessFile(file.toFile(), "rw")) {
            bytes.seek(offset);
            int sound = bytes.readByte();
            bytes.seek(offset);
            bytes.write(sound ^ mask);
        }
    }

    /** A name such as "metadata" is also an ordinary word, so it counts only as the end of a path. */
    boolean isNamedIn(String message) {
        String name = file.getFileName().toString();
        return message.contains(name.contains(".") ? name : "/" + name);
    }

    @Override
    public String toString() {
        return "%s (byte %d of %s)".formatted(kind, offset, file.getFileName());
    }

    /** All other files that hold something, by their path without its numbers. */
    private static Map<String, List<Path>> smallFiles(Path data) throws IOException {
        Map<String, List<Path>> kinds = new TreeMap<>();
        for (Path file : Folders.files(data)) {
            String path = data.relativize(file).toString();
            if (Files.size(file) > 0 && !path.matches(".*\\.(sst|log|new)")) {
                kinds.computeIfAbsent(path.replaceAll("[-.]?\\d+", ""), _ -> new ArrayList<>())
                        .add(file);
            }
        }
        if (!kinds.keySet().containsAll(List.of("store/manifest", "identity", "metadata"))) {
            throw new IllegalStateException("the data folder is not laid out as expected: " + kinds.keySet());
        }
        return kinds;
    }

    private static Path anySsTable(Path data, SplittableRandom random) throws IOException {
        List<Path> tables = Folders.files(data.resolve("store/sstables")).stream()
                .filter(file -> file.toString().endsWith(".sst"))
                .toList();
        return tables.get(random.nextInt(tables.size()));
    }

    /** A segment also holds bytes that mean nothing, so the flip is aimed by finding a value in it. */
    private static Flip inLoggedValue(String kind, Path data, ByteBuffer value, SplittableRandom random)
            throws IOException {
        String wanted = StandardCharsets.ISO_8859_1.decode(value.duplicate()).toString();
        for (Path segment : Folders.files(data.resolve("store/log"))) {
            int at = Files.readString(segment, StandardCharsets.ISO_8859_1).indexOf(wanted);
            if (at >= 0) {
                return within(kind, segment, at, (long) at + wanted.length(), random);
            }
        }
        throw new IllegalStateException("an acknowledged write that was not flushed is not to be found in the log");
    }

    private static Flip within(String kind, Path file, long from, long end, SplittableRandom random) {
        return new Flip(kind, file, random.nextLong(from, end), random.nextInt(1, 256));
    }
}
