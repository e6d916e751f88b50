package dev.ringfort.server.backup;

import dev.ringfort.cluster.metadata.Epoch;
import dev.ringfort.core.bytes.MalformedException;
import dev.ringfort.core.data.TokenSet;
import dev.ringfort.core.port.LocalDisk;
import dev.ringfort.core.port.SealedFile;
import dev.ringfort.core.schema.TableId;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The tokens of each table that a node has loaded from a backup, so that it goes on from there after a crash. Loading any of
 * them again does no harm. For one thread, which waits.
 */
final class Loaded {
    private final SealedFile file;
    private final Epoch placement;
    private final Map<TableId, TokenSet> tables = new TreeMap<>();

    /** What was loaded under another placement counts for nothing, since a move may have dropped it. */
    Loaded(Path path, Epoch placement) {
        this.file = new SealedFile(new LocalDisk(), path, "restored", 1);
        this.placement = placement;
        try {
            file.read(in -> Epoch.decode(in).equals(placement)
                            ? in.list(from -> Map.entry(TableId.decode(from), TokenSet.decode(from)))
                            : List.<Map.Entry<TableId, TokenSet>>of())
                    .ifPresent(entries -> entries.forEach(entry -> tables.put(entry.getKey(), entry.getValue())));
        } catch (MalformedException _) {
            tables.clear();
        }
    }

    TokenSet of(TableId table) {
        return tables.getOrDefault(table, TokenSet.NONE);
    }

    void add(TableId table, TokenSet tokens) {
        tables.merge(table, tokens, TokenSet::plus);
        file.write(out -> {
            placement.encode(out);
            out.list(tables.entrySet(), (entry, to) -> {
                entry.getKey().encode(to);
                entry.getValue().encode(to);
            });
        });
    }
}
