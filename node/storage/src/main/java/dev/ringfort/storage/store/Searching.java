package dev.ringfort.storage.store;

import dev.ringfort.core.index.Criterion;
import dev.ringfort.core.index.Hits;
import dev.ringfort.core.index.Search;
import dev.ringfort.core.index.Terms;
import dev.ringfort.storage.index.Finder;
import dev.ringfort.storage.sstable.Access;
import java.util.ArrayList;
import java.util.List;
import java.util.NoSuchElementException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Answers a search from a table's sources. */
final class Searching {
    private static final Logger LOG = LoggerFactory.getLogger(Searching.class);

    private Searching() {}

    /** {@code rebuild} runs once a damaged index file has been given up. */
    static List<Hits> answer(Search search, StoredTable table, Sources sources, Access access, Runnable rebuild) {
        sources.requireIntact(search.tokens());
        List<Hits> answers = new ArrayList<>(search.criteria().size());
        for (Criterion criterion : search.criteria()) {
            var finder = new Finder(search, criterion, termsOf(criterion, table), access, (file, damage) -> {
                LOG.warn("An index file is made again: {}", damage.getMessage());
                file.retainCompanions(id -> !id.equals(criterion.index()));
                rebuild.run();
            });
            sources.memtables().forEach(unflushed -> finder.lookIn(unflushed.memtable()));
            sources.runs().forEach(finder::lookIn);
            answers.add(finder.finish());
        }
        return answers;
    }

    private static Terms termsOf(Criterion criterion, StoredTable table) {
        for (Terms index : table.settings().indexes()) {
            if (index.id().equals(criterion.index())) {
                return index;
            }
        }
        throw new NoSuchElementException("the index was dropped while the query ran");
    }
}
