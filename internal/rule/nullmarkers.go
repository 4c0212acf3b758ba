package rule

// NullMarkers is what common tools write in a text file for a missing value. Assay
// only suggests them: a server's nullValues decide.
var NullMarkers = []string{"NA", "N/A", "n/a", "#N/A", `\N`, "NULL", "null", "Null", "(null)", "None", "<NA>", "NaT", "nil", "-", "?", "."}
