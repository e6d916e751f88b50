package dev.ringfort.storage.sstable;

import dev.ringfort.core.data.Chunk;
import dev.ringfort.core.data.Cursor;
import dev.ringfort.storage.fragment.Fragments;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds fragments in a file, keeping hold of one section and one block at a time, or in a lookup of a few. For one thread. */
final class SsTableReader {
    /** A search within a partition goes back and forth between its blocks. */
    private static final int MOST_KEPT = 4;

    private static final int LARGEST_KEPT = 32 << 10;

    private record Held(Section.Place place, Block block) {}

    private final Summary summary;
    private final Sections sections;
    private final BlockReader blocks;
    private final List<Held> kept;
    private final int mostKept;
    private @Nullable Section section;
    private @Nullable Held held;

    SsTableReader(SsTable file, Access access) {
        summary = file.summary();
        sections = summary.sections();
        blocks = new BlockReader(file, access);
        kept = new ArrayList<>();
        mostKept = access.way() == Access.Way.LOOKUP ? MOST_KEPT : 0;
    }

    /** By the Bloom filter. */
    boolean mayHold(long token) {
        return sections.firstToken() <= token
                && token <= sections.lastToken()
                && section(sections.firstReaching(token)).mayHold(token, summary.probes());
    }

    @Nullable
    Fragments find(long token) {
        int first = firstFrom(token);
        return first < fragmentCount() && tokenOf(first) == token ? extent(first, token) : null;
    }

    /** The fragments of each token from {@code lowest} to {@code highest}, both included. */
    Cursor<Fragments> between(long lowest, long highest) {
        return new Cursor<Fragments>() {
            private int next = firstFrom(lowest);

            @Override
            public @Nullable Fragments next() {
                if (next == fragmentCount() || tokenOf(next) > highest) {
                    return null;
                }
                Fragments fragments = extent(next, tokenOf(next));
                next += fragments.count();
                return fragments;
            }
        };
    }

    private Fragments extent(int first, long token) {
        boolean nextIsNear = holding(first).place().holds(first + 1);
        int count = nextIsNear && tokenOf(first + 1) != token ? 1 : firstAbove(token) - first;
        return new Extent(this, token, first, count);
    }

    private int firstFrom(long token) {
        if (token > sections.lastToken()) {
            return fragmentCount();
        }
        Section found = sectionReaching(token);
        return firstFrom(token, found.place(found.firstReaching(token)));
    }

    /** Reads no block that lacks the token. */
    private int firstAbove(long token) {
        if (token == sections.lastToken()) {
            return fragmentCount();
        }
        Section found = sectionReaching(token + 1);
        int block = found.firstReaching(token + 1);
        Section.Place place = found.place(block);
        boolean endsWithBlockBefore =
                place.firstFragment() > 0 && !place.continues() && found.lowestToken(block) == token;
        return endsWithBlockBefore ? place.firstFragment() : firstFrom(token + 1, place);
    }

    private int firstFrom(long token, Section.Place place) {
        return place.firstFragment() + hold(place).block().firstFrom(token);
    }

    private long tokenOf(int fragment) {
        Held found = holding(fragment);
        return found.block().token(fragment - found.place().firstFragment());
    }

    private Chunk fragment(int fragment, int mostBytes) {
        Held found = holding(fragment);
        return found.block().fragment(fragment - found.place().firstFragment(), mostBytes);
    }

    private int fragmentCount() {
        return sections.firstFragment(sections.count());
    }

    private Held holding(int fragment) {
        if (held != null && held.place().holds(fragment)) {
            return held;
        }
        for (int i = 0; i < kept.size(); i++) {
            if (kept.get(i).place().holds(fragment)) {
                return kept.get(i);
            }
        }
        Section found = section(sections.holding(fragment));
        return hold(found.place(found.holding(fragment)));
    }

    private Held hold(Section.Place place) {
        if (held == null || held.place().id() != place.id()) {
            if (held != null && kept.size() < mostKept && held.block().bytes() <= LARGEST_KEPT) {
                kept.add(held);
            }
            held = new Held(place, blocks.block(place));
        }
        return held;
    }

    private Section sectionReaching(long token) {
        return section != null
                        && sections.lowestToken(section.number()) < token
                        && token <= sections.lastToken(section.number())
                ? section
                : section(sections.firstReaching(token));
    }

    private Section section(int number) {
        if (section == null || section.number() != number) {
            section = blocks.section(number);
        }
        return section;
    }

    private record Extent(SsTableReader reader, long token, int first, int count) implements Fragments {
        @Override
        public Chunk get(int index) {
            return start(index, Integer.MAX_VALUE);
        }

        @Override
        public Chunk start(int index, int mostBytes) {
            return reader.fragment(first + index, mostBytes);
        }

        @Override
        public boolean mayMixKeys() {
            return count > 1 && reader.summary.mixesKeys();
        }
    }
}
