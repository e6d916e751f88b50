package dev.ringfort.storage.sstable;

import dev.ringfort.core.schema.OptionMap;
import dev.ringfort.core.schema.TableOptions;

/**
 * How a table's files are written.
 *
 * @param level the codec's own; for LZ4, zero is its fast compressor
 * @param blockBytes a block ends before the fragment that would take it past this size
 * @param falsePositives the greatest chance that a Bloom filter passes a token which the file lacks
 */
public record Packing(Codec codec, int level, int blockBytes, double falsePositives) {
    public static final Packing DEFAULT = of(TableOptions.DEFAULTS);

    /**
     * Snappy and Deflate get the codec that does their job better. A read of one row fetches a whole block, so where the
     * choice was speed a block has a quarter of the chunk length.
     */
    public static Packing of(TableOptions options) {
        OptionMap given = options.map("compression");
        int chunkBytes = (int) given.number("chunk_length_in_kb", 16, 4, 256) << 10;
        double chance = options.bloomFilterChance();
        if (given.is("enabled", "false")) {
            return new Packing(Codec.NONE, 0, chunkBytes / 4, chance);
        }
        return switch (given.className("LZ4Compressor")) {
            case "NoopCompressor" -> new Packing(Codec.NONE, 0, chunkBytes / 4, chance);
            case "ZstdCompressor", "DeflateCompressor" ->
                new Packing(Codec.ZSTD, (int) given.number("compression_level", 3, -131_072, 22), chunkBytes, chance);
            default -> {
                double level = given.is("lz4_compressor_type", "high")
                        ? given.number("lz4_high_compressor_level", 9, 1, 17)
                        : 0;
                yield new Packing(Codec.LZ4, (int) level, chunkBytes / 4, chance);
            }
        };
    }
}
