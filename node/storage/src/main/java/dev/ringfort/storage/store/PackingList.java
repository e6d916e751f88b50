package dev.ringfort.storage.store;

import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.data.TokenSet;
import java.util.List;

/**
 * What a {@link Parcel} holds: all of a table's runs within some tokens.
 *
 * @param crates for each file in turn, how many it is sent in
 */
public record PackingList(TokenSet tokens, long purgeHorizon, List<Integer> crates, List<Manifest.RunRecord> runs) {
    public int totalCrates() {
        return crates.stream().mapToInt(Integer::intValue).sum();
    }

    public void encode(Encoder out) {
        tokens.encode(out);
        out.varint(purgeHorizon).list(crates, (count, to) -> to.varint(count)).list(runs, Manifest.RunRecord::encode);
    }

    public static PackingList decode(Decoder in) {
        return new PackingList(
                TokenSet.decode(in), in.varint(), in.list(Decoder::count), in.list(Manifest.RunRecord::decode));
    }
}
