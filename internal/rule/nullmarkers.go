package rule

// NullMarkers is what common tools write in a text file for a missing value. Assay only
// suggests them, and applies only those in a server's nullValues.
var NullMarkers = []string{"NA", "N/A", "n/a", "#N/A", `\N`, "NULL", "null", "Null", "(null)", "None", "<NA>", "NaT", "nil", "-", "?", "."}
