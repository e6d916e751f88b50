package dev.ringfort.storage.compaction;

import dev.ringfort.core.data.Cursor;
import dev.ringfort.core.data.Partition;
import dev.ringfort.core.request.Query;
import dev.ringfort.storage.commitlog.LogPosition;
import dev.ringfort.storage.fragment.Bisect;
import dev.ringfort.storage.sstable.Access;
import dev.ringfort.storage.sstable.SsTable;
import java.util.List;

/**
 * Files in token order, of which no two share a token, so a read of one key looks at one of them at most.
 *
 * @param files at least one
 * @param upTo no write in the run lies later in the commit log
 */
public record Run(List<SsTable> files, LogPosition upTo) {
    public long bytes() {
        return files.stream().mapToLong(SsTable::bytes).sum();
    }

    /** The only file that can hold the token. */
    public SsTable fileFor(long token) {
        return files.get(Bisect.first(0, files.size() - 1, i -> files.get(i).lastToken() >= token));
    }

    /** The partitions that the query reads, cut to its slices. */
    public Cursor<Partition> scan(Query query, Access access) {
        return Cursor.concat(files, file -> file.scan(query, access));
    }
}
