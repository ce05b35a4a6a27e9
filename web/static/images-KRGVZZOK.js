import{a,b,c}from"./chunk-IXV457ZL.js";import"./chunk-AEPU7V46.js";import"./chunk-3SMBQNWN.js";import"./chunk-MHDE3H6E.js";export{c as default,b as paint,a as sizeOf};
