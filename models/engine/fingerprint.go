package engine

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
)

// Fingerprint is equal for two plans that train alike, however they are named and drawn.
func (plan *Plan) Fingerprint() (string, error) {
	blocks, wires := map[string]Node{}, map[string]bool{}
	for _, node := range plan.Graph.Clone().Blocks {
		node.At = nil
		for i := 0; node.Drawing != nil && i < len(node.Drawing.Variables); i++ {
			node.Drawing.Variables[i].At = nil
		}
		blocks[node.ID] = node
	}
	for _, wire := range plan.Graph.Wires {
		wires[wire.String()] = true
	}
	hash := sha256.New()
	err := json.NewEncoder(hash).Encode([]any{blocks, wires, plan.Graph.Training}) // JSON sorts the keys of maps
	return hex.EncodeToString(hash.Sum(nil)[:16]), err
}
