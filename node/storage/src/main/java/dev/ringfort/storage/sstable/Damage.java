package dev.ringfort.storage.sstable;

import dev.ringfort.core.data.TokenRange;
import dev.ringfort.core.data.TokenSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What is wrong with a file.
 *
 * @param tokens no read of any other token touches the damage. None, if only the summary is hit, which is in memory
 * @param cause names the file and the first fault in it
 */
public record Damage(TokenSet tokens, String cause) {
    /** Each range is refilled on its own, so past this many all between them is refilled too. */
    private static final int MOST_RANGES = 256;

    static Optional<Damage> in(SsTable file, Runnable checkpoint) {
        List<Damage> found = new ArrayList<>();
        Sections sections = file.summary().sections();
        var reader = new BlockReader(file, Access.DISK);
        for (int number = 0; number < sections.count(); number++) {
            checkpoint.run();
            try {
                found.addAll(inBlocks(file, reader.section(number), reader));
            } catch (DamagedFileException failure) {
                found.add(of(sections.lowestToken(number), sections.lastToken(number), failure));
            }
        }
        file.folder().faultOfSummary(file).ifPresent(cause -> found.add(new Damage(TokenSet.NONE, cause)));
        return found.stream().reduce(Damage::plus);
    }

    private static List<Damage> inBlocks(SsTable file, Section section, BlockReader reader) {
        List<Damage> found = new ArrayList<>();
        for (int block = 0; block < section.blocks(); block++) {
            Section.Place place = section.place(block);
            // A failure may pass, or have come from reading ahead, so it counts only if the block alone fails again.
            if (failureOf(place, reader) != null
                    && failureOf(place, new BlockReader(file, Access.DISK)) instanceof DamagedFileException failure) {
                found.add(of(section.lowestToken(block), section.lastToken(block), failure));
            }
        }
        return found;
    }

    private static @Nullable RuntimeException failureOf(Section.Place place, BlockReader reader) {
        try {
            var _ = reader.block(place);
            return null;
        } catch (DamagedFileException failure) {
            return failure;
        }
    }

    private static Damage of(long lowest, long highest, DamagedFileException failure) {
        return new Damage(TokenSet.of(TokenRange.spanning(lowest, highest)), String.valueOf(failure.getMessage()));
    }

    private Damage plus(Damage later) {
        List<TokenRange> all = tokens.plus(later.tokens).ranges();
        return new Damage(
                all.size() <= MOST_RANGES
                        ? new TokenSet(all)
                        : TokenSet.of(new TokenRange(
                                all.getFirst().start(), all.getLast().end())),
                cause);
    }
}
