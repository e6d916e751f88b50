package dev.ringfort.cluster.streaming;

import dev.ringfort.cluster.metadata.Epoch;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.data.TokenSet;
import dev.ringfort.core.port.Disk;
import dev.ringfort.core.port.SealedFile;
import dev.ringfort.core.schema.TableId;
import java.nio.file.Path;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * What a node has received under one placement, kept in a file so that a restart goes on from there.
 *
 * @param bytes in all
 */
record Copied(Epoch placement, long bytes, SortedMap<TableId, TokenSet> tokens) {
    static Copied nothing(Epoch placement) {
        return new Copied(placement, 0, new TreeMap<>());
    }

    static SealedFile file(Disk disk, Path path) {
        return new SealedFile(disk, path, "copied", 1);
    }

    TokenSet of(TableId table) {
        return tokens.getOrDefault(table, TokenSet.NONE);
    }

    Copied plus(TableId table, TokenSet more, long moreBytes) {
        SortedMap<TableId, TokenSet> next = new TreeMap<>(tokens);
        next.put(table, of(table).plus(more));
        return new Copied(placement, bytes + moreBytes, next);
    }

    void encode(Encoder out) {
        placement.encode(out);
        out.varint(bytes)
                .list(tokens.entrySet(), (each, to) -> new Calls.Wanted(each.getKey(), each.getValue()).encode(to));
    }

    static Copied decode(Decoder in) {
        var copied = new Copied(Epoch.decode(in), in.varint(), new TreeMap<>());
        in.list(Calls.Wanted::decode).forEach(each -> copied.tokens.put(each.table(), each.tokens()));
        return copied;
    }
}
