package dev.ringfort.server.backup;

import static java.util.Objects.requireNonNull;

import dev.ringfort.core.data.TokenRange;
import dev.ringfort.core.data.TokenSet;
import dev.ringfort.core.schema.TableId;
import dev.ringfort.server.archive.Inventory;
import dev.ringfort.server.archive.Share;
import dev.ringfort.server.archive.StoredFile;
import dev.ringfort.storage.store.Stretch;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * Some tokens of one table, and what all replicas in a backup had of them.
 *
 * @param files numbered by their place here, as the runs name them
 */
record TableLoad(TableId table, TokenSet tokens, List<StoredFile> files, List<List<Stretch>> runs) {
    /** About so much is merged in one step, and lost by a crash. */
    private static final long SPAN_BYTES = 256 << 20;

    static TableLoad of(Inventory backup, TableId table, TokenSet tokens) {
        List<StoredFile> files = new ArrayList<>();
        List<List<Stretch>> runs = new ArrayList<>();
        for (Share share : backup.sharesOf(table)) {
            Map<Long, Integer> places = new HashMap<>();
            for (StoredFile file : share.files()) {
                places.put(file.number(), files.size());
                files.add(file);
            }
            share.runs()
                    .forEach(run -> runs.add(run.stream()
                            .map(each -> new Stretch(requireNonNull(places.get(each.file())), each.tokens()))
                            .toList()));
        }
        return new TableLoad(table, tokens, files, runs).within(tokens);
    }

    TableLoad within(TokenSet kept) {
        TokenSet left = tokens.within(kept);
        return new TableLoad(
                table,
                left,
                files,
                runs.stream()
                        .map(run -> run.stream()
                                .flatMap(each -> left.ranges().stream()
                                        .filter(each.tokens()::overlaps)
                                        .map(range -> new Stretch(
                                                each.file(), each.tokens().within(range))))
                                .toList())
                        .filter(run -> !run.isEmpty())
                        .toList());
    }

    /** The places of the files that count. */
    Set<Long> needed() {
        return runs.stream().flatMap(List::stream).map(Stretch::file).collect(Collectors.toCollection(TreeSet::new));
    }

    StoredFile file(long place) {
        return files.get((int) place);
    }

    long bytes() {
        return needed().stream().mapToLong(place -> file(place).bytes()).sum();
    }

    /** In token order, so that a file is fetched once, and goes when its last token is passed. */
    List<TokenSet> spans() {
        return TokenRange.ALL.split(Math.toIntExact(1 + bytes() / SPAN_BYTES)).stream()
                .map(span -> tokens.within(TokenSet.of(span)))
                .filter(span -> !span.isEmpty())
                .toList();
    }
}
