package dev.ringfort.storage.sstable;

import dev.ringfort.core.data.Cursor;
import dev.ringfort.core.data.Partition;
import dev.ringfort.core.data.TokenRange;
import java.util.List;
import java.util.stream.IntStream;

/** All that can still be read of some tokens in a damaged file, block by block. For one thread. */
final class Salvage {
    private final BlockReader reader;
    private final TokenRange tokens;
    private boolean gap;

    private Salvage(SsTable file, TokenRange tokens) {
        this.reader = new BlockReader(file, Access.DISK);
        this.tokens = tokens;
    }

    static Cursor<Partition> of(SsTable file, TokenRange tokens) {
        var salvage = new Salvage(file, tokens);
        Sections sections = file.summary().sections();
        List<Integer> reached = IntStream.range(0, sections.count())
                .filter(number -> salvage.touches(sections.lowestToken(number), sections.lastToken(number)))
                .boxed()
                .toList();
        Cursor<Stitcher.Found> all = Cursor.concat(reached, salvage::section);
        return new Stitcher(() -> {
            Stitcher.Found next = all.next();
            while (next != null && !tokens.contains(next.fragment().key().token())) {
                next = all.next();
            }
            return next;
        });
    }

    private Cursor<Stitcher.Found> section(int number) {
        try {
            Section section = reader.section(number);
            return Cursor.concat(
                    IntStream.range(0, section.blocks())
                            .filter(block -> touches(section.lowestToken(block), section.lastToken(block)))
                            .mapToObj(section::place)
                            .toList(),
                    this::block);
        } catch (DamagedFileException _) {
            gap = true;
            return Cursor.empty();
        }
    }

    private Cursor<Stitcher.Found> block(Section.Place place) {
        try {
            Cursor<Stitcher.Found> found =
                    Stitcher.of(reader.block(place), place.fragments(), gap && place.continues());
            gap = false;
            return found;
        } catch (DamagedFileException _) {
            gap = true;
            return Cursor.empty();
        }
    }

    private boolean touches(long lowest, long highest) {
        return tokens.overlaps(TokenRange.spanning(lowest, highest));
    }
}
