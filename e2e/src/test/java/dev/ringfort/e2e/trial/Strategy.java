package dev.ringfort.e2e.trial;

/** The compaction strategies. */
enum Strategy {
    SIZE_TIERED("SizeTiered", ""),
    LEVELED("Leveled", ", 'sstable_size_in_mb': 1"),
    TIME_WINDOW("TimeWindow", ", 'compaction_window_unit': 'MINUTES', 'compaction_window_size': 1"),
    UNIFIED("Unified", "");

    private final String title;
    private final String smallScale;

    Strategy(String title, String smallScale) {
        this.title = title;
        this.smallScale = smallScale;
    }

    String withDefaults() {
        return option("");
    }

    /** With settings under which a few mebibytes and minutes already make several levels and windows. */
    String atSmallScale() {
        return option(smallScale);
    }

    @Override
    public String toString() {
        return title;
    }

    private String option(String settings) {
        return "compaction = {'class': '%sCompactionStrategy'%s}".formatted(title, settings);
    }
}
