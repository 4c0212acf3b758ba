package schedule

import (
	"os"
	"path/filepath"
	"testing"
)

func TestAContractThatStaysAwayIsRetired(t *testing.T) {
	onFakeClock(t, func(_ *testing.T, r *rig) {
		r.options.Defaults.Cron = "@hourly"
		write := func(id string) { r.write(id, contract(id, "", "")) }
		remove := func(id string) { _ = os.Remove(filepath.Join(r.dir, id+".yaml")) }
		for _, id := range []string{"blinks", "goes", "vanishes", "spoilt"} {
			write(id)
		}
		r.start()
		r.until("01-01 01:10")
		remove("blinks")
		remove("goes")
		r.until("01-01 01:13")
		write("blinks")
		r.until("01-01 02:10")
		r.stop()
		remove("vanishes")
		r.write("spoilt", "kind: DataContract\nid: [")
		r.start()
		r.until("01-01 03:10")
		write("goes") // It owes nothing for the time that it was away.
		r.until("01-01 04:10")
		r.want("blinks", "15", "01 pass 2", "02 pass 2", "03 pass 2", "04 pass 2")
		r.want("goes", "15", "01 pass 2", "01 retired 0", "04 pass 2")
		r.want("vanishes", "15", "01 pass 2", "02 pass 2", "02 retired 0")
		r.want("spoilt", "15", "01 pass 2", "02 pass 2")
	})
}
