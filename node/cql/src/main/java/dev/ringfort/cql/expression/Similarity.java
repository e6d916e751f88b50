package dev.ringfort.cql.expression;

import dev.ringfort.core.bytes.MalformedException;
import dev.ringfort.core.type.Scalar;
import dev.ringfort.core.type.Type;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.syntax.Term;
import java.nio.FloatBuffer;
import java.util.List;

/** How alike two vectors of floats are, on Cassandra's scales, where more is closer. */
enum Similarity {
    COSINE,
    EUCLIDEAN,
    DOT_PRODUCT;

    /** The function for as many dimensions as the arguments have. */
    Builtin of(List<Operand> arguments) {
        var type = new Type.VectorOf(Scalar.FLOAT, dimensions(arguments));
        return Builtin.binary(
                type,
                type,
                Scalar.FLOAT,
                (a, b) -> Numeric.write(
                        Scalar.FLOAT,
                        between(a.asBuffer().asFloatBuffer(), b.asBuffer().asFloatBuffer())));
    }

    private static int dimensions(List<Operand> arguments) {
        for (Operand argument : arguments) {
            if (argument.ownType() instanceof Type.VectorOf vector) {
                return vector.dimensions();
            }
        }
        for (Operand argument : arguments) {
            if (argument.term() instanceof Term.ListLiteral(List<Term> elements) && !elements.isEmpty()) {
                return elements.size();
            }
        }
        throw new CqlException.Invalid(
                "A similarity is of two vectors of floats. Give a marker its type, as in (vector<float, 3>) ?.");
    }

    private float between(FloatBuffer a, FloatBuffer b) {
        return switch (this) {
            case DOT_PRODUCT -> (1 + dot(a, b)) / 2;
            case EUCLIDEAN -> 1 / (1 + squaredDistance(a, b));
            case COSINE -> {
                double aSquared = dot(a, a);
                double bSquared = dot(b, b);
                if (aSquared == 0 || bSquared == 0) {
                    throw new MalformedException("a vector of zeros has no direction");
                }
                yield (1 + (float) (dot(a, b) / Math.sqrt(aSquared * bSquared))) / 2;
            }
        };
    }

    private static float dot(FloatBuffer a, FloatBuffer b) {
        float sum = 0;
        for (int i = 0; i < a.limit(); i++) {
            sum += a.get(i) * b.get(i);
        }
        return sum;
    }

    private static float squaredDistance(FloatBuffer a, FloatBuffer b) {
        float sum = 0;
        for (int i = 0; i < a.limit(); i++) {
            float difference = a.get(i) - b.get(i);
            sum += difference * difference;
        }
        return sum;
    }
}
