package data

// Limits on one file. They lie far above real use, and stop a damaged or
// mistaken file before it exhausts memory.
const (
	// MaxFileBytes is the most that one file may hold, zipped or unzipped.
	MaxFileBytes = 4 << 30
	// MaxHeldBytes is the most of a workbook, an array or a tar archive, which are
	// unzipped into memory.
	MaxHeldBytes = 1 << 30
	// maxColumns is the most columns of a table.
	maxColumns = 100_000
	// MaxEntries is the most ratings, events, or values of content or of a table.
	MaxEntries = 200_000_000

	maxLineBytes  = 16 << 20 // a line, or a table row that spans lines
	maxIDBytes    = 1024
	maxIDs        = 10_000_000 // distinct users, items or words
	maxWordNumber = 1 << 24    // in LDA-C and svmlight
	maxMagnitude  = 1e30       // keeps the sum of a line's values finite in float32
	maxNesting    = 16         // of JSON
	maxMembers    = 1_000_000  // files in an archive or a folder
	maxPixels     = 64 << 20   // of one image
)
