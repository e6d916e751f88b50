package dev.ringfort.cql.write;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.schema.Column;
import dev.ringfort.cql.api.Values;
import dev.ringfort.cql.expression.Expression;
import dev.ringfort.cql.json.Json;
import dev.ringfort.cql.layout.Layout;
import dev.ringfort.cql.plan.Execution;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A compiled INSERT JSON.
 *
 * @param absent null or {@link Values#UNSET}, for the columns that the object leaves out
 * @param insert an INSERT of every column, whose markers are the slots. Only its USING clause has the statement's own
 */
record JsonInsertPlan(Expression json, @Nullable Bytes absent, WritePlan insert) implements Writing {
    @Override
    public void addTo(Writes writes, Execution execution, long timestamp) {
        Stamp stamp = insert.stamp(writes, execution, timestamp);
        insert.write(writes, execution.with(row(execution)), stamp);
    }

    private Values row(Execution execution) {
        Layout layout = insert.layout();
        Map<String, @Nullable Bytes> members = Json.members(
                json.required(execution, "INSERT JSON").asUtf8(),
                name -> layout.column(name).type());
        List<Column> columns = layout.table().columns();
        @Nullable Bytes[] values = new Bytes[columns.size()];
        for (int slot = 0; slot < values.length; slot++) {
            values[slot] = members.getOrDefault(columns.get(slot).name(), absent);
        }
        return Values.of(values);
    }
}
