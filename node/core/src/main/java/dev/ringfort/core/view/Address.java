package dev.ringfort.core.view;

import dev.ringfort.core.data.Clustering;
import dev.ringfort.core.data.Direction;
import dev.ringfort.core.data.PartitionKey;
import dev.ringfort.core.data.Slice;
import dev.ringfort.core.request.Query;
import dev.ringfort.core.request.Scope;
import dev.ringfort.core.schema.TableId;
import java.util.List;

/** Names a row. */
public record Address(PartitionKey key, Clustering place) {
    public Query query(TableId table, long now) {
        return new Query(
                table, new Scope.Key(key), List.of(Slice.of(place)), Direction.FORWARD, null, Integer.MAX_VALUE, now);
    }
}
