package dev.ringfort.storage.store;

import dev.ringfort.core.bytes.MalformedException;
import dev.ringfort.core.port.Disk;
import dev.ringfort.core.port.SealedFile;
import dev.ringfort.core.schema.TableId;
import dev.ringfort.storage.compaction.Run;
import dev.ringfort.storage.sstable.Companions;
import dev.ringfort.storage.sstable.SsTable;
import dev.ringfort.storage.sstable.SsTableFolder;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongFunction;

/** The steps that bring a store back to what it had acknowledged. They wait for the disk. */
final class Recovery {
    static final String LOG_FOLDER = "log";
    static final String SSTABLE_FOLDER = "sstables";

    private Recovery() {}

    /** The durable manifest, without the tables that are gone. An empty folder gets its first. */
    static Manifest manifest(Disk disk, Path folder, Set<TableId> tables) {
        disk.createFolder(folder);
        // A killed process may have renamed the manifest without making that durable, and files are about to be
        // deleted.
        disk.syncFolder(folder);
        SealedFile file = Manifest.file(disk, folder);
        Optional<Manifest> found = file.readByVersion(Manifest::decode);
        if (found.isEmpty()
                && (disk.exists(folder.resolve(LOG_FOLDER)) || disk.exists(folder.resolve(SSTABLE_FOLDER)))) {
            throw new MalformedException("cannot read " + file.path() + ": it is missing, but there is data beside it");
        }
        Manifest before = found.orElse(Manifest.EMPTY);
        List<Manifest.TableRecord> kept = before.tables().stream()
                .filter(table -> tables.contains(table.id()))
                .toList();
        var manifest = new Manifest(before.replayFrom(), kept, before.checksums());
        if (found.isEmpty() || !manifest.equals(before)) {
            file.write(manifest::encode);
        }
        return manifest;
    }

    /** Opens the files that the manifest lists, and deletes all others. */
    static void openTables(
            Manifest manifest,
            Map<TableId, TableSettings> tables,
            SsTableFolder folder,
            Companions companions,
            Catalog catalog) {
        Map<Long, SsTable> opened = new LinkedHashMap<>();
        try {
            Map<TableId, Sources> recorded = new HashMap<>();
            for (Manifest.TableRecord table : manifest.tables()) {
                LongFunction<SsTable> files =
                        number -> opened.computeIfAbsent(number, _ -> open(number, table.id(), manifest, folder));
                List<Run> runs =
                        table.runs().stream().map(run -> run.open(files)).toList();
                recorded.put(
                        table.id(),
                        new Sources(List.of(), runs, table.replayFloor(), table.purgeHorizon(), List.of())
                                .losing(catalog.newLoss(table.id(), Loss.NO_FILE, table.lost(), table.cause())));
            }
            companions.adopt(opened);
            catalog.setTables(tables, id -> recorded.getOrDefault(id, Sources.NONE));
        } finally {
            opened.values().forEach(file -> file.references().release());
        }
        folder.deleteAllBut(manifest.files());
    }

    private static SsTable open(long number, TableId table, Manifest manifest, SsTableFolder folder) {
        Integer checksum = manifest.checksums().get(number);
        return checksum == null ? folder.open(number, table) : folder.open(number, table, checksum);
    }
}
