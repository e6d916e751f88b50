package dev.ringfort.storage.sstable;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.schema.TableId;

/**
 * The end of a file, which stays in memory while the file is open.
 *
 * @param mixesKeys whether any two keys in the file have the same token
 * @param probes how many bits a token sets in a Bloom filter
 * @param plainBytes the size of all blocks before compression
 */
record Summary(
        TableId table,
        boolean mixesKeys,
        int probes,
        long tokens,
        long plainBytes,
        int largestBlock,
        Contents contents,
        Sections sections) {
    static final int VERSION = 2;

    /** With the footer. */
    Bytes encode() {
        var out = new Encoder();
        table.encode(out);
        contents.encode(
                out.bool(mixesKeys).u8(probes).varint(tokens).varint(plainBytes).varint(largestBlock));
        sections.encode(out);
        return Footer.seal(out, sections.offset(sections.count()), VERSION);
    }

    /** The one that ends the footer. */
    int checksum() {
        Bytes encoded = encode();
        return encoded.getInt(encoded.length() - Integer.BYTES);
    }

    static Summary decode(Decoder in) {
        return new Summary(
                TableId.decode(in),
                in.bool(),
                in.u8(),
                in.varint(),
                in.varint(),
                in.count(),
                Contents.decode(in),
                Sections.decode(in));
    }
}
