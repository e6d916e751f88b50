package dev.ringfort.cql.expression;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.DoubleUnaryOperator;
import java.util.function.UnaryOperator;

/** abs, round, exp, log and log10. Each gives the type that it takes. */
final class MathFunctions {
    /** From here on every double is a whole number. */
    private static final double ALL_WHOLE = 0x1p52;

    private MathFunctions() {}

    static void define(BiConsumer<String, List<Builtin>> define) {
        define.accept("abs", forEachType(MathFunctions::abs));
        define.accept("round", forEachType(MathFunctions::round));
        define.accept("exp", real(StrictMath::exp, Decimals::exp));
        define.accept("log", real(StrictMath::log, Decimals::log));
        define.accept("log10", real(StrictMath::log10, Decimals::log10));
    }

    static List<Builtin> forEachType(UnaryOperator<Number> function) {
        return Numeric.TYPES.stream()
                .map(type -> Builtin.unary(
                        type, type, value -> Numeric.write(type, function.apply(Numeric.read(type, value)))))
                .toList();
    }

    private static List<Builtin> real(DoubleUnaryOperator onDouble, UnaryOperator<BigDecimal> onDecimal) {
        return forEachType(number -> number instanceof BigDecimal || number instanceof BigInteger
                ? onDecimal.apply(Numeric.decimal(number))
                : Double.valueOf(onDouble.applyAsDouble(number.doubleValue())));
    }

    private static Number abs(Number number) {
        return switch (number) {
            case BigDecimal decimal -> decimal.abs();
            case BigInteger integer -> integer.abs();
            case Long whole -> Long.valueOf(Math.abs(whole));
            default -> Double.valueOf(Math.abs(number.doubleValue()));
        };
    }

    private static Number round(Number number) {
        return switch (number) {
            case BigDecimal decimal -> Decimals.round(decimal);
            case Float _, Double _
            when Math.abs(number.doubleValue()) < ALL_WHOLE -> Long.valueOf(Math.round(number.doubleValue()));
            default -> number;
        };
    }
}
