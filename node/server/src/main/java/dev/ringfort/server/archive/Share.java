package dev.ringfort.server.archive;

import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.data.TokenSet;
import dev.ringfort.core.schema.TableId;
import dev.ringfort.storage.store.Pin;
import dev.ringfort.storage.store.Stretch;
import java.util.List;
import java.util.function.Function;

/**
 * What one member had of one table.
 *
 * @param tokens those of which it was a replica
 * @param runs for which tokens each file counts
 */
public record Share(
        TableId table, TokenSet tokens, long purgeHorizon, List<StoredFile> files, List<List<Stretch>> runs) {
    public static Share of(Pin pin, Function<Pin.File, StoredFile> store) {
        return new Share(
                pin.table(),
                pin.tokens(),
                pin.purgeHorizon(),
                pin.files().stream().map(store).toList(),
                pin.runs());
    }

    void encode(Encoder out) {
        table.encode(out);
        tokens.encode(out);
        out.varint(purgeHorizon).list(files, StoredFile::encode).list(runs, (run, to) -> to.list(run, Stretch::encode));
    }

    static Share decode(Decoder in) {
        return new Share(
                TableId.decode(in),
                TokenSet.decode(in),
                in.varint(),
                in.list(StoredFile::decode),
                in.list(from -> from.list(Stretch::decode)));
    }
}
