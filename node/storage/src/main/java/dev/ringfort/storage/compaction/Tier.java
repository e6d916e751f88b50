package dev.ringfort.storage.compaction;

/**
 * When runs are merged: once there are {@code fewest} of which the largest is at most {@code spread} times the smallest.
 * Many of about one size makes it tiered, which writes least; two that are far apart makes it leveled, which reads least.
 *
 * @param growth how many times larger the next tier's runs are
 */
record Tier(int fewest, double spread, int growth) {
    private static final int MOST_GROWTH = 1000;

    static Tier leveled(int fanOut) {
        return new Tier(2, fanOut, fanOut);
    }

    /** One of the unified strategy's scaling parameters: {@code T4}, {@code L10}, {@code N}, or a signed number. */
    static Tier parse(String parameter) {
        if (parameter.equals("N")) {
            return leveled(2);
        }
        char kind = parameter.charAt(0);
        double number = Double.parseDouble(parameter.replaceFirst("^[TL+-]", ""));
        int growth = (int) Math.clamp(kind == 'T' || kind == 'L' ? number : number + 2, 2, MOST_GROWTH);
        return kind == 'L' || kind == '-' ? leveled(growth) : new Tier(growth, Math.max(2, growth - 1), growth);
    }
}
