package dev.ringfort.cluster.metadatalog;

import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.placement.Placement;
import dev.ringfort.core.data.TokenSet;
import dev.ringfort.core.schema.TableId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Where this node may have data that has missed writes and deletes, because the range was not its own for a time. It must
 * not get such a range back with that data in it: the tombstones may have been purged. For one thread at a time.
 */
final class Leftovers {
    private final HostId self;

    /** The placements that have ended since the last cleanup. */
    private final List<Placement> ended = new ArrayList<>();

    /** Until then, nothing is known of what an earlier run has left. */
    private boolean hasCleanedUp;

    Leftovers(HostId self) {
        this.self = self;
    }

    void ended(Placement placement) {
        ended.add(placement);
    }

    /** Notes that the node has only what it holds under the current placement. */
    void cleanedUp() {
        ended.clear();
        hasCleanedUp = true;
    }

    /** What has to be dropped before the node goes from the current placement to the next. */
    Map<TableId, TokenSet> inTheWay(Placement current, Placement next) {
        boolean missedSome =
                current.metadata().epoch().next().isBefore(next.metadata().placementEpoch());
        Map<TableId, TokenSet> stale = new LinkedHashMap<>();
        for (TableId table : current.tables().keySet()) {
            TokenSet held = current.heldBy(table, self);
            TokenSet suspect =
                    missedSome ? uncleaned(table).plus(held) : uncleaned(table).minus(held);
            stale.put(table, next.toFill(table, self).within(suspect));
        }
        stale.values().removeIf(TokenSet::isEmpty);
        return stale;
    }

    private TokenSet uncleaned(TableId table) {
        return hasCleanedUp
                ? ended.stream().map(old -> old.heldBy(table, self)).reduce(TokenSet.NONE, TokenSet::plus)
                : TokenSet.ALL;
    }
}
