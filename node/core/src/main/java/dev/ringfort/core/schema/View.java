package dev.ringfort.core.schema;

import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import java.util.List;
import java.util.stream.Collectors;

/**
 * What makes a table a materialized view. Its columns have the ids that they have in its base.
 *
 * @param base the name of a table in the same keyspace
 * @param selectsAll whether it gains the columns that are added to the base
 * @param era rows that are written in a later one replace all that was stored for them before
 * @param built whether it has every row that the base had when it was created
 */
public record View(String base, boolean selectsAll, List<Clause> where, int era, boolean built) {
    public View asBuilt(boolean isBuilt) {
        return new View(base, selectsAll, where, era, isBuilt);
    }

    public View inEra(int next) {
        return new View(base, selectsAll, where, next, built);
    }

    /** Without the word WHERE. */
    public String whereClause(Table baseTable) {
        return where.stream().map(clause -> clause.cql(baseTable)).collect(Collectors.joining(" AND "));
    }

    void encode(Encoder out) {
        out.text(base).bool(selectsAll).list(where, Clause::encode).varint(era).bool(built);
    }

    static View decode(Decoder in) {
        return new View(in.text(), in.bool(), in.list(Clause::decode), in.count(), in.bool());
    }
}
