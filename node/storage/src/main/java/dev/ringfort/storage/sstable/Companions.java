package dev.ringfort.storage.sstable;

import static java.util.Objects.requireNonNull;

import dev.ringfort.core.data.Cursor;
import dev.ringfort.core.data.Partition;
import dev.ringfort.core.schema.TableId;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The files that are derived from an SSTable, and live as long as it does. Each is an SSTable of its own, named
 * {@code NUMBER.OWNER.ID.idx}, and no manifest lists it: one that is missing or unfinished is made again. Safe on any
 * thread that may wait.
 */
public final class Companions {
    private static final Pattern NAME = Pattern.compile("(\\d{1,18})\\.(\\d{1,18})\\.(\\p{XDigit}{16})\\.idx");

    private record Found(Path path, long number, long owner, TableId id) {}

    private final SsTableFolder folder;
    private List<Found> atStart;

    /** Comes before the folder has made any file. */
    public Companions(SsTableFolder folder) {
        this.folder = folder;
        atStart = folder.list().stream().flatMap(path -> parse(path).stream()).toList();
        atStart.forEach(found -> folder.noteTaken(found.number()));
    }

    /** At the start: gives the open files those that they had, and deletes all others. */
    public void adopt(Map<Long, SsTable> owners) {
        for (Found found : atStart) {
            SsTable owner = owners.get(found.owner());
            SsTable companion = folder.open(found.number(), found.path(), found.id());
            if (owner == null
                    || companion.state() instanceof SsTable.Unreadable
                    || !owner.attach(found.id(), companion)) {
                SsTableFolder.discard(companion);
            }
        }
        atStart = List.of();
    }

    /** Writes one from partitions of which there is at least one. The caller holds a reference to the owner. */
    public void write(SsTable owner, SsTableFolder.Order order, Cursor<Partition> content) {
        Partition first = requireNonNull(content.next());
        long number = folder.nextNumber();
        String name = String.format(Locale.ROOT, "%010d.%010d.%s.idx", number, owner.number(), order.table());
        SsTable companion =
                requireNonNull(folder.write(number, owner.path().resolveSibling(name), order, first, content)
                        .file());
        if (!owner.attach(order.table(), companion)) {
            SsTableFolder.discard(companion);
        }
    }

    private static Optional<Found> parse(Path path) {
        Matcher name = NAME.matcher(path.getFileName().toString());
        return name.matches()
                ? Optional.of(new Found(
                        path,
                        Long.parseLong(name.group(1)),
                        Long.parseLong(name.group(2)),
                        new TableId(HexFormat.fromHexDigitsToLong(name.group(3)))))
                : Optional.empty();
    }
}
