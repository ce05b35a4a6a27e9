import{a}from"./chunk-VRKSQ4KF.js";import"./chunk-AUQCR6X2.js";import"./chunk-OPWMJJHT.js";import"./chunk-AEPU7V46.js";import"./chunk-3SMBQNWN.js";import"./chunk-MHDE3H6E.js";export{a as default};
