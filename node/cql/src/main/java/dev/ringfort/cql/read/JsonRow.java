package dev.ringfort.cql.read;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.type.Scalar;
import dev.ringfort.cql.api.ColumnSpec;
import dev.ringfort.cql.expression.Expression;
import dev.ringfort.cql.json.Json;
import java.util.List;

/** The one column of a SELECT JSON: an object with a member for each selector. */
final class JsonRow {
    private JsonRow() {}

    static Expression of(List<ColumnSpec> specs, List<Expression> selectors) {
        List<String> keys = specs.stream().map(spec -> Json.key(spec.name())).toList();
        return new Expression(Scalar.TEXT, (execution, row) -> {
            var out = new StringBuilder("{");
            for (int i = 0; i < keys.size(); i++) {
                out.append(i == 0 ? "" : ", ").append(keys.get(i)).append(": ");
                Json.write(selectors.get(i).type(), Selection.value(selectors.get(i), execution, row), out);
                Selection.requireRoom(out.length(), execution);
            }
            return Bytes.utf8(out.append('}').toString());
        });
    }
}
